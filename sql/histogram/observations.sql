-- One number of one row, its bin if the number has bins, and whether bell curves apply to it.
{% from "macros.sql" import unpivot with context %}
with observations as (
    {% call(feature) unpivot(ref("read/rows"), ["nbsql_row"], features_of("histogram")) %}{{ fields[feature.columns[0]].value }}{% endcall %}

),

bins as (
    select distinct feature, bin, low, high, has_bells from {{ ref("histogram/weights") }} as weights
)

select {{ render("broadcast", "bins") }}
    observations.*, bin, coalesce(has_bells, 1) as has_bells
from observations
left join bins on bins.feature = observations.feature and value > low and value <= high
