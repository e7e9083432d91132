-- The view <model>_likelihoods.
{% for kind in all_kinds if kind.view == "likelihoods" %}
select feature, value, class, n, probability, log_probability
from {{ ref(kind.name + "/likelihoods") }} as likelihoods
{% if not loop.last %}
union all
{% endif %}
{% endfor %}
