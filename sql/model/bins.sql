-- A bin of a number, from low to high, and why the number has bins.
select bins.feature, reason || case when keeps_gaussian = 1 then '; bell curves for the rest' else '' end, value
from {{ ref("histogram/bins") }} as bins
join {{ ref("histogram/reasons") }} as reasons on reasons.feature = bins.feature
order by bin
