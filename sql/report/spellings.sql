-- A level of one of these columns, as it is shown.
select feature, value_key, min(value) as value
from {{ ref("counts") }} as counts
where kind = 'category' and feature in ({{ names }})
group by feature, value_key
