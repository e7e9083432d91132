-- A class, and its rows whatever their weights.
select class, sum(tally) as tally
from {{ ref("counts") }} as counts
join {{ ref("classes/priors") }} as priors on priors.class_key = counts.class_key
where kind = 'class'
group by class, class_number
order by class_number
