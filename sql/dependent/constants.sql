-- To be written into the wide plan: the weights of small tables, by entry, and the number of each
-- column's levels, by spelling and by key as in category/constants.
{% set small %}(
    select * from {{ ref("dependent/entries") }} as entries
    where entries * (select count(*) from {{ ref("classes/priors") }} as priors) <= {{ most_weights }}
){% endset %}
with numbered as (
    select '(levels) ' || name as feature, matches.value as spelling, match_key, class_key, level_number
    from {{ ref("dependent/levels") }} as levels
    join {{ ref("category/matches") }} as matches on matches.feature = name and matches.value_key = levels.value_key
    cross join {{ ref("classes/priors") }} as priors
)

select feature, {{ cast("entry", "text") }} as item, entry as place, class_key, log_likelihood as number
from {{ ref("dependent/weights", asked=small) }} as weights

union all

select feature, spelling, 1, class_key, level_number from numbered where spelling is not null

union all

select feature, match_key, 2, class_key, level_number from numbered where spelling is null or spelling <> match_key
