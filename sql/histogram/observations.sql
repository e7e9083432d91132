-- One number of one row, its bin if the number has bins, and whether Gaussians apply to it.
{% from "macros.sql" import unpivot with context %}
with observations as (
    {% call(feature) unpivot(ref("read/rows"), ["nbsql_row"], features_of("histogram")) %}{{ fields[feature.columns[0]].value }}{% endcall %}

),

bins as (
    select distinct feature, bin, low, high, is_gaussian from {{ ref("histogram/weights") }} as weights
)

select {{ render("broadcast", "bins") }}
    observations.*, bin, coalesce(is_gaussian, 1) as is_gaussian
from observations
left join bins on bins.feature = observations.feature and value > low and value <= high
