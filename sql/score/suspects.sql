-- The rows that may have no evidence. Any value of a witness would give some.
select *
from {{ ref("read/rows") }} as each_row
{% for feature in witnesses %}
{% set field = fields[feature.columns[0]] %}
{% if loop.first %}where{% else %}    and{% endif %} {{ field.level_text(field.value) }} is null
{% endfor %}
