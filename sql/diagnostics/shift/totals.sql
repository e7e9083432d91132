-- The training rows, and those that have a value for each feature: counted once, and by their weights.
select feature, sum(tally), sum(n)
from {{ ref("counts") }} as counts
where kind <> 'dependent' and value_key <> {{ missing_level }} and (kind <> 'words' or value_key = '')
group by feature
