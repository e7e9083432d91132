-- A number that has bins, and why.
with cells as (
    select feature, cell, sum(n) as n, max(outlier) as outlier, min(class_cells) as class_cells, min(keeps_gaussian) as keeps_gaussian
    from (
        select
            judged.*,
            case when sum(n * scale) over (partition by feature, class_key) > {{ 1.5 }} then count(*) over (partition by feature, class_key) end as class_cells
        from {{ ref("histogram/judged") }} as judged
        where keeps_gaussian = 0 or has_outliers = 1
    ) as binned
    group by feature, cell
)

select
    feature,
    min(keeps_gaussian) as keeps_gaussian,
    case
        when count(*) = 1 then 'constant'
        when min(class_cells) = 1 then 'constant in a class'
        when sum(case when cell = 0 then n else 0 end) > {{ 0.500001 }} * sum(n) then 'mostly zeros'
        when max(n) > {{ 0.500001 }} * sum(n) then 'mostly one value'
        when sum(outlier) = 1 then 'an outlier'
        when sum(outlier) > 1 then 'a heavy tail'
        when count(*) <= 20 then 'few values'
        else 'not bell-shaped'
    end as reason
from cells
group by feature
