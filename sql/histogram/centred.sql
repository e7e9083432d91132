-- A cell, and beside it the moments of its class, outliers aside: those of the cells, combined as in
-- count/merge. Cells are added in order, so that an export has the same last digits each time.
{% set in_order = sql("(partition by feature, class_key order by cell rows between unbounded preceding and unbounded following)") %}
with anchored as (
    select
        cells.*,
        case when outlier = 0 then n end as usual_n,
        min(case when outlier = 0 then mean end) over {{ in_order }} as anchor
    from {{ ref("histogram/outliers") }} as cells
),

centred as (
    select
        anchored.*,
        sum(usual_n) over {{ in_order }} as class_n,
        anchor + sum(usual_n * (mean - anchor)) over {{ in_order }} / sum(usual_n) over {{ in_order }} as centre
    from anchored
)

select
    centred.*,
    class_n * scale as class_rows,
    sum(case when outlier = 0 then m2 + n * (mean - centre) * (mean - centre) end) over {{ in_order }} as class_m2
from centred
