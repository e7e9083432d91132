-- A number's moments in one class, outliers aside.
select feature, class_key, sum(tally) as tally, min(class_n) as n, min(centre) as mean, min(class_m2) as m2
from {{ ref("histogram/centred") }} as cells
where outlier = 0
group by feature, class_key
