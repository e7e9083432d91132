-- What one number of one row says about one class: by its Gaussians, by its bin, or by both.
select * from {{ ref("gaussian/evidence") }} as evidence

union all

select nbsql_row, class_key, weights.feature, weights.value, log_likelihood, numerator, denominator, 1 as times
from {{ ref("histogram/observations") }} as observations
join {{ ref("histogram/weights") }} as weights on weights.feature = observations.feature and weights.bin = observations.bin
