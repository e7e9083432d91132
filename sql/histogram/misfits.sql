-- A number that is binned, and why. It keeps no Gaussians if some class is all but constant, or
-- is further from its curve than both 0.05 and chance allow. If it has only outliers, they get bins
-- and the rest keeps its curves.
with cells as (
    select
        feature,
        sum(n) as n,
        sum(case when cell = 0 then n else 0 end) as zeros,
        max(outlier) as outlier,
        min(case when outlier = 0 then mean end) as lowest,
        max(case when outlier = 0 then mean end) as highest,
        min(class_cells) as class_cells
    from (
        select
            outliers.*,
            case when sum(n * scale) over (partition by feature, class_key) > {{ 1.5 }} then count(*) over (partition by feature, class_key) end as class_cells
        from {{ ref("histogram/outliers") }} as outliers
    ) as outliers
    group by feature, cell
),

numbers as (
    select
        feature,
        max(highest) - min(lowest) as extent,
        sum(outlier) as outliers,
        case
            when count(*) = 1 then 'constant'
            when min(class_cells) = 1 then 'constant in a class'
            when sum(zeros) > {{ 0.500001 }} * sum(n) then 'mostly zeros'
            when max(n) > {{ 0.500001 }} * sum(n) then 'mostly one value'
            when sum(outlier) = 1 then 'an outlier'
            when sum(outlier) > 1 then 'a heavy tail'
            when count(*) <= 20 then 'few values'
            else 'not bell-shaped'
        end as reason
    from cells
    group by feature
),

worst as (
    select
        feature,
        min(deviation) as deviation,
        max(case when distance > {{ 0.05 }} then distance * sqrt(class_rows) else 0 end) as misfit
    from {{ ref("histogram/fit") }} as fit
    group by feature
),

judged as (
    select
        numbers.*,
        -- Chance passes 1.63 less than once in a hundred.
        case when deviation <= {{ 1e-4 }} * extent or misfit > {{ 1.63 }} then 0 else 1 end as keeps_gaussian
    from numbers
    left join worst on worst.feature = numbers.feature
)

select feature, reason, keeps_gaussian
from judged
where (keeps_gaussian = 0 or outliers > 0) and not {{ smoothing.gaussian_only }}
