-- A spelling of a label, its class if it has one, and its rows.
select class_key, value, sum(tally) as tally
from {{ ref("count/parts") }} as parts
where kind = 'class' and value is not null
group by class_key, value
