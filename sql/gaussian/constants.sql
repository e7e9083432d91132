-- Each bell curve's three numbers, to be written into the wide plan.
{% for item in ["mean", "peak", "steepness"] %}
select feature, {{ item }} as item, 1 as place, class_key, {{ sql(item) }} as number
from {{ ref("gaussian/weights") }} as weights
{% if not loop.last %}
union all
{% endif %}
{% endfor %}
