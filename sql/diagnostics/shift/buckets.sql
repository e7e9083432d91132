-- A level or a word of training, and the bucket in which it is compared with new rows. A common one
-- has its own, and is named. The others fill buckets of a twentieth in the order of their keys,
-- since an order by their counts would follow chance.
with levels as (
    select feature, value_key, min(value) as value, sum(tally) as tally, sum(n) as n, sum(sum(tally)) over (partition by feature) as total
    from {{ ref("counts") }} as counts
    where kind in ('category', 'words') and feature in ({{ listed or [""] }}) and value_key not in ('', {{ missing_level }})
    group by feature, value_key
),

named as (
    select levels.*, case when tally >= 5 and 50 * tally >= total then value end as name from levels
),

placed as (
    select
        named.*,
        sum(case when name is null then tally else 0 end) over (
            partition by feature order by {{ render("binary", "value_key") }} rows unbounded preceding
        ) - tally as below
    from named
)

select
    feature, value_key, tally, n, name,
    case when name is null then {{ cast(cast("floor(" ~ dialect.literal(20.0) ~ " * below / total)", "integer"), "text") }} else {{ render("concat", "'='", "value_key") }} end as bucket
from placed
