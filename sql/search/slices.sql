-- A number's value in one group of rows, and its slice. The slices end at the quantiles
-- i / slices, unless there are so few values that each gets its own.
with observations as (
    {{ unpivot(ref("read/rows"), groups_and_weight, numbers(measured)) }}
),

counts as (
    select feature, value, {{ groups }}, {{ cast(weighted_count, "float") }} as n
    from observations
    where value is not null
    group by feature, value, {{ groups }}
),

-- A window's frame takes in a row's peers, so all groups' rows for a value fall in one slice.
ranked as (
    select
        counts.*,
        dense_rank() over (partition by feature order by value) as ordinal,
        sum(n) over (partition by feature order by value) - sum(n) over (partition by feature, value) as below,
        sum(n) over (partition by feature) as total
    from counts
),

sliced as (
    select
        ranked.*,
        case
            when max(ordinal) over (partition by feature) <= {{ slices }} then ordinal
            else floor(below * {{ slices }} / total + {{ 1e-9 }})
        end as slice
    from ranked
)

select feature, value, {{ groups }}, n, {{ cast("slice", "integer") }} as slice from sliced
