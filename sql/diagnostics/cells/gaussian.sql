-- A slice of a number's range in a class, with the density at its middle.
with middles as (
    select slices.*, pooled.mean + (value_key - 0.5) * sqrt(pooled.variance) / 5 as middle
    from {{ ref("diagnostics/information/slices") }} as slices
    join {{ ref("gaussian/columns") }} as pooled on pooled.feature = slices.feature
)

select
    feature, parent_1, parent_2, {{ cast("value_key", "text") }} as value_key, '' as value, class_key, tally, n,
    log_norm - steepness * (middle - mean) * (middle - mean) as points
from middles
join {{ ref("gaussian/weights") }} as weights using (feature, class_key)
