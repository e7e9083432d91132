-- What one feature of one row says about one class, given its parents. Only the entries that the
-- rows have are worked out.
{% set observations = ref("dependent/observations") %}
{% set asked %}(select distinct feature, parent_1, parent_2, value_key, 0 as entry from {{ observations }} as observations){% endset %}
select
    nbsql_row, class_key, weights.feature, weights.value, log_likelihood, numerator, denominator, 1 as times
from {{ observations }} as observations
join {{ ref("dependent/weights", asked=asked) }} as weights
    on weights.feature = observations.feature
    and weights.parent_1 = observations.parent_1
    and weights.parent_2 = observations.parent_2
    and weights.value_key = observations.value_key
