-- Each Gaussian's three numbers, to be written into the wide plan.
{% for item in ["mean", "log_norm", "steepness"] %}
select feature, {{ item }} as item, 1 as place, class_key, {{ sql(item) }} as number
from {{ ref("gaussian/weights") }} as weights
{% if not loop.last %}
union all
{% endif %}
{% endfor %}
