-- A number's moments in one class, outliers aside: those of its cells, combined as in count/merge.
-- Cells are added in order, so that an export has the same last digits each time.
{% set in_order = sql("(partition by feature, class_key order by cell rows between unbounded preceding and unbounded following)") %}
with anchored as (
    select cells.*, min(mean) over {{ in_order }} as anchor
    from {{ ref("histogram/outliers") }} as cells
    where outlier = 0
),

centred as (
    select anchored.*, anchor + sum(n * (mean - anchor)) over {{ in_order }} / sum(n) over {{ in_order }} as centre
    from anchored
),

summed as (
    select
        centred.*,
        sum(n) over {{ in_order }} as class_n,
        sum(m2 + n * (mean - centre) * (mean - centre)) over {{ in_order }} as class_m2
    from centred
)

select
    feature,
    class_key,
    sum(tally) as tally,
    min(class_n) as n,
    min(class_n * scale) as class_rows,
    min(centre) as mean,
    min(class_m2) as m2
from summed
group by feature, class_key
