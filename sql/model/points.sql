-- A line of a scorecard. A row's score for a class is the sum of the points of the lines that it meets.
select '(prior)' as feature, {{ cast("null", "text") }} as value, class, n, log_probability as points
from {{ ref("classes/priors") }} as priors
union all
select feature, value, class, cells.n, points
from {{ ref("diagnostics/cells") }} as cells
join {{ ref("classes/priors") }} as priors on priors.class_key = cells.class_key
