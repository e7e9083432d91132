-- A cell, and what its number gets. It keeps no Gaussians if some class is all but constant, or is
-- further from its Gaussian than both 0.05 and chance allow. If it has only outliers, they get bins
-- and the rest keeps its Gaussians.
with worst as (
    select
        feature, class_key, cell, tally, n, mean, scale, outlier, class_n, class_rows, centre, class_m2,
        max(outlier) over (partition by feature) as has_outliers,
        min(deviation) over (partition by feature) as least_deviation,
        max(case when outlier = 0 then mean end) over (partition by feature) as highest,
        min(case when outlier = 0 then mean end) over (partition by feature) as lowest,
        max(case when distance > {{ 0.05 }} then distance * sqrt(class_rows) else 0 end) over (partition by feature) as misfit
    from {{ ref("histogram/fit") }} as cells
)

select
    worst.*,
    -- Chance passes 1.63 less than once in a hundred.
    case
        when {{ smoothing.gaussian_only }} then 1
        when least_deviation <= {{ 1e-4 }} * (highest - lowest) or misfit > {{ 1.63 }} then 0
        else 1
    end as keeps_gaussian
from worst
