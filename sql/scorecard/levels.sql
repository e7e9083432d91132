-- What a key adds to a class's score: its level's points. Those of the key '' are for the levels
-- that were too rare to be fitted.
{% set points = ref("scorecard/points") %}
with levels as (
    select feature, value_key, min(value) as value from {{ ref("counts") }} as counts where kind = 'category' group by feature, value_key
)

select
    matches.feature, match_key, matches.value as spelling, matches.levels, levels.value, priors.class_key,
    coalesce(own.points, rare.points, 0) as log_likelihood,
    {{ cast("null", "float") }} as numerator, {{ cast("null", "float") }} as denominator
from {{ ref("category/matches") }} as matches
join levels on levels.feature = matches.feature and levels.value_key = matches.value_key
cross join {{ ref("classes/priors") }} as priors
left join {{ points }} as own on own.feature = levels.feature and own.value_key = levels.value_key and own.class_key = priors.class_key
left join {{ points }} as rare on rare.feature = levels.feature and rare.value_key = '' and rare.class_key = priors.class_key
