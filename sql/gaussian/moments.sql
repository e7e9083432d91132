-- The moments in one class of a number that gets Gaussians, and whether they tell its spread. In
-- the textbook model even a single row does.
select
    feature, class_key, tally, n, mean, m2,
{% if spec.histograms %}
    case when class_rows > {{ 1.5 }} or {{ smoothing.gaussian_only }} then 1 else 0 end as has_spread
from {{ ref("histogram/moments") }} as moments
where feature not in (select feature from {{ ref("histogram/misfits") }} as misfits where keeps_gaussian = 0)
{% else %}
    1 as has_spread
from {{ ref("counts") }} as counts
where kind = 'gaussian'
{% endif %}
