-- The numbers that the wide plan has written into it: the classes, then each kind's.
select {{ cast("null", "text") }} as feature, class as item, class_number as place, class_key, log_probability as number, n
from {{ ref("classes/priors") }} as priors
{% for kind in kinds if exists(kind.name + "/constants") %}
union all
select constants.*, {{ cast("null", "float") }} from {{ ref(kind.name + "/constants") }} as constants
{% endfor %}
