-- A feature's levels or terms, and the training rows that had a value for it.
select
    feature,
    count(distinct nullif(value_key, '')) as levels,
    coalesce(
        sum(case when value_key = '' then tally end),
        sum(case when value_key <> {{ missing_level }} then tally else 0 end)
    ) as present
from {{ ref("counts") }} as counts
group by feature
