-- What one feature of one row says about one class. This join is all of prediction.
-- A missing or unseen value joins nothing, and so says nothing.
select nbsql_row, class_key, weights.feature, weights.value, log_likelihood, numerator, denominator, 1 as times
from {{ ref("category/observations") }} as observations
join {{ ref("category/weights") }} as weights
    on weights.feature = observations.feature and weights.match_key = observations.match_key
