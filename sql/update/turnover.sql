-- A class, level or word that a change brings (1) or takes away (-1), with how many of its feature
-- do the same. Every class is listed, and a few of the others.
with sides as (
    select distinct feature, value_key, value, -1 as side from {{ ref("counts") }} as counts where kind <> 'histogram'
    union all
    select distinct feature, value_key, value, 1 from {{ ref("summed") }} as summed where kind <> 'histogram'
),

moved as (
    select feature, value_key, min(value) as value, sum(side) as side
    from sides
    where value_key <> ''
    group by feature, value_key
    having sum(side) <> 0
),

placed as (
    select
        moved.*,
        count(*) over (partition by feature) as levels,
        row_number() over (partition by feature order by {{ render("binary", "value") }}) as ordinal
    from moved
)

select feature, value_key, value, levels
from placed
where ordinal <= {{ examples }} or feature = {{ spec.target }}
order by feature, ordinal
