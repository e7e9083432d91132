-- A class's training rows, and its cells that hold one observation, and two.
select
    class_key,
    sum(case when kind = 'class' then tally else 0 end),
    sum(case when kind <> 'class' and tally = 1 then 1 else 0 end),
    sum(case when kind <> 'class' and tally = 2 then 1 else 0 end)
from {{ ref("counts") }} as counts
where kind <> 'dependent' and tally > 0
group by class_key
