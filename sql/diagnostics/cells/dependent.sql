-- An entry in a class: each of a scorecard's, and otherwise those that training saw.
{% set counts %}(select * from {{ ref("counts") }} as counts where kind = 'dependent'){% endset %}
{% set seen %}(select distinct feature, parent_1, parent_2, value_key, 0 as entry from {{ counts }} as counts){% endset %}
{% set whole %}(select * from {{ ref("dependent/entries") }} as entries where parent_1 <> ''){% endset %}
select feature, parent_1, parent_2, value_key, weights.value, class_key, tally, n, log_likelihood as points
from {{ ref("dependent/weights", asked=whole if spec.is_scorecard else seen) }} as weights
left join {{ counts }} as counts using (feature, parent_1, parent_2, value_key, class_key)
