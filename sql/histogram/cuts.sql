-- A cell of a binned number, the cut just below it if a bin starts there, and its bin. There are
--     2 × (rows / classes)^⅓ bins, from 4 to 64,
-- with equal shares of the rows, and up to as many more cuts at the classes' sharpest edges. Half of
-- a cell's share is that in an average class, so that a rare class gets bins too. A number that
-- keeps its Gaussians is cut only to part them from its outliers.
with cells as (
    select
        feature,
        cell,
        min(keeps_gaussian) as keeps_gaussian,
        min(keeps_gaussian) * (1 - min(outlier)) as is_gaussian,
        min(mean) as lowest,
        max(mean) as highest,
        sum(n / total + n / class_total / classes) / 2 as share,
        floor(2 * power(min(total * scale / classes), {{ 1 / 3 }}) + {{ 0.5 }}) as wanted,
        max(gap_below) as gap_below,
        max(gap_above) as gap_above
    from {{ ref("histogram/edges") }} as edges
    group by feature, cell
),

placed as (
    select
        feature,
        cell,
        keeps_gaussian,
        is_gaussian,
        lowest,
        lag(highest) over (partition by feature order by cell) as previous,
        case when wanted < 4 then 4 when wanted > 64 then 64 else wanted end as bins,
        count(*) over (partition by feature) as cells,
        sum(share) over (partition by feature order by cell) - share / 2 as middle,
        {{ greatest(["coalesce(gap_below, 0)", "coalesce(lag(gap_above) over (partition by feature order by cell), 0)"]) }} as gap
    from cells
),

chosen as (
    select
        placed.*,
        case
            when previous is null or previous >= lowest then 0
            when keeps_gaussian = 1 then abs(is_gaussian - lag(is_gaussian) over (partition by feature order by cell))
            when cells <= bins then 1
            when floor(bins * middle + {{ 1e-9 }}) > lag(floor(bins * middle + {{ 1e-9 }})) over (partition by feature order by cell) then 1
            when gap > 0 and row_number() over (partition by feature order by gap desc, cell) <= bins then 1
            else 0
        end as starts
    from placed
),

-- A cut is a round number near the middle between its two cells.
stepped as (
    select
        chosen.*,
        sum(starts) over (partition by feature order by cell) + 1 as bin,
        floor(log10(case when starts = 1 then {{ 0.61 }} * (lowest - previous) end)) as digits
    from chosen
),

rounded as (
    select stepped.*, floor((previous + lowest) / 2 / power({{ 10.0 }}, digits) + {{ 0.501 }}) as steps from stepped
)

select
    feature,
    cell,
    bin,
    is_gaussian,
    case when digits < 0 then steps / power({{ 10.0 }}, -digits) else steps * power({{ 10.0 }}, digits) end as cut
from rounded
