-- The view <model>_likelihoods. The first kind is always there, to give it its columns.
{% for kind in all_kinds if kind.view == "likelihoods" and (kind in kinds or kind == all_kinds[0]) %}
select feature, value, class, n, probability, log_probability
from {{ ref(kind.name + "/likelihoods") }} as likelihoods
{% if not loop.last %}
union all
{% endif %}
{% endfor %}
