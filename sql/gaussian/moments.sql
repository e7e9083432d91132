-- The moments in one class of a number that gets Gaussians, and whether they tell its spread. In
-- the textbook model even a single row does.
{% if spec.histograms %}
select
    feature, class_key, sum(tally) as tally, min(class_n) as n, min(centre) as mean, min(class_m2) as m2,
    case when min(class_rows) > {{ 1.5 }} or {{ smoothing.gaussian_only }} then 1 else 0 end as has_spread
from {{ ref("histogram/judged") }} as cells
where keeps_gaussian = 1 and outlier = 0
group by feature, class_key
{% else %}
select feature, class_key, tally, n, mean, m2, 1 as has_spread from {{ ref("counts") }} as counts where kind = 'gaussian'
{% endif %}
