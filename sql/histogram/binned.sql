-- A bin of a number in one class, and its rows.
select edges.feature, bin, class_key, sum(tally) as tally, sum(n) as n
from {{ ref("histogram/edges") }} as edges
join {{ ref("histogram/cuts") }} as cuts on cuts.feature = edges.feature and cuts.cell = edges.cell
group by edges.feature, bin, class_key
