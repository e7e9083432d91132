-- A piece of a number's range, with its training rows: a bin, or about a twentieth of a histogram.
-- The piece ends with the cell `last_cell`, and its lowest cell has the mean `lowest`.
with cells as (
    select feature, cell, sum(tally) as tally, sum(n) as n, min(mean) as lowest
    from {{ ref("histogram/cells") }} as cells
    group by feature, cell
),

placed as (
    select
        cells.*,
        floor(20 * (sum(tally) over (partition by feature order by cell) - tally / {{ 2.0 }}) / sum(tally) over (partition by feature)) as piece
    from cells
)

select feature, {{ cast("null", "text") }} as bin, max(cell) as last_cell, min(lowest) as lowest, sum(tally) as tally, sum(n) as n
from placed
group by feature, piece
{% if binned %}
union all
select feature, value_key, null, null, sum(tally), sum(n)
from {{ ref("counts") }} as counts
where kind = 'category' and feature in ({{ binned }}) and value_key <> {{ missing_level }}
group by feature, value_key
{% endif %}
