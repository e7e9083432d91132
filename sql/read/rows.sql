-- A row as the model sees it. A value is null where it is missing, and a number also where it is not finite.
{% from "read/macros.sql" import checked, fault with context %}
select
    {{ leading(carried) }}
    {% for field in fields.values() %}
    {% if field in watched %}
    {{ fault(field) }} as {{ field.alias("fault") }},
    {% endif %}
    {% if field.numeric %}
    {{ checked(field) if strict else cells.finite(field.alias("number")) }} as {{ field.value }}
    {%- elif field.input.role == "text" %}
    {{ cells.free_text(field.text) }} as {{ field.value }}
    {%- else %}
    {{ field.value }}
    {%- endif %}{{ comma(loop) }}
    {% endfor %}
from {{ ref("read/cells") }} as parsed
{% if weight %}
where coalesce({{ weight.alias("number") }}, 1) <> 0
{% endif %}
