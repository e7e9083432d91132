-- A feature's levels or terms, and the training rows that had a value for it.
select
    feature, count(distinct case when kind <> 'histogram' then nullif(value_key, '') end) as levels,
    coalesce(sum(case when value_key = '' then tally end), sum(case when value_key <> {{ missing_level }} then tally else 0 end)) as present
from {{ ref("counts") }} as counts
where tally > 0
group by feature
