-- A cell of a number in one class, and whether it is an outlier: further from the middle half of
-- every class than five times the widest of those halves. That is 7.4 deviations of a Gaussian.
with ranked as (
    select
        cells.*,
        sum(n) over (partition by feature, class_key order by cell) / sum(n) over (partition by feature, class_key) as up_to
    from {{ ref("histogram/cells") }} as cells
),

quartiles as (
    select
        ranked.*,
        min(case when up_to > {{ 0.25 + 1e-9 }} then mean end) over (partition by feature, class_key) as lower_quartile,
        min(case when up_to > {{ 0.75 - 1e-9 }} then mean end) over (partition by feature, class_key) as upper_quartile
    from ranked
),

fenced as (
    select
        quartiles.*,
        min(lower_quartile) over (partition by feature) as low,
        max(upper_quartile) over (partition by feature) as high,
        {{ 5.001 }} * max(upper_quartile - lower_quartile) over (partition by feature) as reach
    from quartiles
)

select
    feature, class_key, cell, tally, n, mean, m2, scale,
    case when mean between low - reach and high + reach or {{ smoothing.gaussian_only }} then 0 else 1 end as outlier
from fenced
