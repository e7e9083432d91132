-- A category's level, and its rows whatever their weights.
select feature, min(value) as value, sum(tally) as tally
from {{ ref("counts") }} as counts
where kind = 'category' and feature in ({{ names }})
group by feature, value_key
