-- A bin of a number in one class, and its rows.
select edges.feature, bin, class_key, sum(tally) as tally, sum(n) as n
from {{ ref("histogram/edges") }} as edges
join {{ ref("histogram/bins") }} as bins on bins.feature = edges.feature and cell between first_cell and last_cell
group by edges.feature, bin, class_key
