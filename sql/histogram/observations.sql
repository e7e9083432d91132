-- One number of one row, its bin if the number has bins, and whether Gaussians apply to it.
with observations as (
    {{ unpivot(ref("read/rows"), ["nbsql_row"], numbers(features.histogram)) }}
),

bins as (
    select distinct feature, bin, low, high, is_gaussian from {{ ref("histogram/weights") }} as weights
)

select observations.*, bin, coalesce(is_gaussian, 1) as is_gaussian
from observations
left join bins on bins.feature = observations.feature and value > low and value <= high
