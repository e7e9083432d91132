-- A level of each of a feature's first two columns in a class, and its points over any third, on average.
select feature, value_key, parent_1, class_key, sum(tally) as tally, sum(n) as n, sum(n * points) / sum(n) as points
from {{ ref("diagnostics/centred") }} as cells
where feature in ({{ names }}) and parent_1 <> '' and n > 0
group by feature, value_key, parent_1, class_key
