-- The weights of features with few levels, to be written into the wide plan. A level's spelling
-- comes first, beside its key, so that most values are found without being normalised.
with few as (
    select * from {{ ref("category/weights") }} as weights
    where levels <= {{ most_levels }}
        and levels * (select count(*) from {{ ref("classes/priors") }} as priors) <= {{ most_weights }}
)

select feature, spelling as item, 1 as place, class_key, log_likelihood as number
from few
where spelling is not null

union all

select feature, match_key, 2, class_key, log_likelihood
from few
where spelling is null or spelling <> match_key
