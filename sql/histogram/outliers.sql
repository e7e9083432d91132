-- A cell of a number in one class, and whether it is an outlier: further from the middle half of
-- every class than five times the widest of those halves. That is 7.4 deviations of a bell curve.
with ranked as (
    select
        cells.*,
        sum(n) over (partition by feature, class_key order by cell) / sum(n) over (partition by feature, class_key) as up_to
    from {{ ref("histogram/cells") }} as cells
),

quartiles as (
    select
        feature,
        min(case when up_to > {{ 0.25 + 1e-9 }} then mean end) as lower_quartile,
        min(case when up_to > {{ 0.75 - 1e-9 }} then mean end) as upper_quartile
    from ranked
    group by feature, class_key
),

fences as (
    select
        feature,
        min(lower_quartile) - {{ 5.001 }} * max(upper_quartile - lower_quartile) as low,
        max(upper_quartile) + {{ 5.001 }} * max(upper_quartile - lower_quartile) as high
    from quartiles
    group by feature
)

select cells.*, case when mean between low and high or {{ smoothing.bells_only }} then 0 else 1 end as outlier
from {{ ref("histogram/cells") }} as cells
join fences on fences.feature = cells.feature
