select nbsql_row as "row", class, feature, value, log_likelihood
from {{ ref("score/evidence") }} as evidence join {{ ref("classes/priors") }} as priors using (class_key)
order by nbsql_row, class_number, feature <> '(prior)', feature, value
