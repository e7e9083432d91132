-- A tenth of the rows by probability, the highest first. Tied rows stay together, in the lowest
-- tenth that any of them reaches, so a tenth may be empty.
--     lift = its share of hits / all rows' share of hits
with placed as (
    select
        curve.*,
        case when n_above = all_n then 10 else 11 - ceil(10 * (all_n - n_above) / (all_n - 1)) end as decile
    from {{ ref("evaluate/curve") }} as curve
    where class = {{ positive or 0 }}
)

select
    decile,
    sum(n) as n,
    sum(expected) / sum(n) as probability,
    sum(hits) / sum(n) as observed,
    sum(hits) / sum(n) / nullif(all_hits / all_n, 0) as lift
from placed
group by decile, all_n, all_hits
order by decile
