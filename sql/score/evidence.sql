-- One term of one row's score for one class: its prior, or what a feature says.
select
    nbsql_row, priors.class_key, '(prior)' as feature, {{ cast("null", "text") }} as value,
    priors.log_probability as log_likelihood, priors.numerator, priors.denominator, {{ 1.0 }} as times
from {{ ref("read/rows") }} as each_row
cross join {{ ref("classes/priors") }} as priors
{% for kind in kinds %}
union all
select * from {{ ref(kind.name + "/evidence") }} as evidence
{% endfor %}
