-- A level of a column that has or is a parent, and the key that tables with parents know it by.
-- In Naive Bayes that is its own.
select feature as name, value_key as level_key, value_key, min(value) as value
from {{ ref("counts") }} as counts
where kind = 'category' and feature in ({{ with_parents }})
group by feature, value_key
