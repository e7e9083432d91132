-- A number with more than `most` cells, and how far apart two neighbours are that have to become
-- one. Neighbours share a cell once it is wider than the highest bit in which their keys differ.
with cells as (
    select distinct feature, {{ cast("value_key", "integer") }} - 1 + {{ 2 ** 52 }} as cell
    from {{ ref("histogram/coarsened" if coarse_histograms else "count/parts") }} as parts
    where kind = 'histogram' and class_key is not null
),

neighbours as (
    select feature, cell, lag(cell) over (partition by feature order by cell) as previous from cells
),

ranked as (
    select
        feature,
        (cell | previous) - (cell & previous) as differing_bits,
        row_number() over (partition by feature order by (cell | previous) - (cell & previous) desc) as ordinal
    from neighbours
    where previous is not null
)

select feature, differing_bits from ranked where ordinal = {{ most }}
