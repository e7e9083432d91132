-- One row: how many of the terms that an export would hold were seen only once, whatever the weights.
select count(*) as terms
from (
    select feature, value_key
    from {{ ref("words/known") }} as known
    where feature in ({{ names }})
    group by feature, value_key
    having sum(tally) < 2
) as rare
