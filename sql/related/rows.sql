-- A row of a related table, as the model sees it.
{% from "read/macros.sql" import checked with context %}
select
    {% for field in join.fields.values() %}
    {% if field.numeric %}
    {{ checked(field) if supports("fail") else cells.finite(field.alias("number")) }} as {{ field.value }},
    {% else %}
    {% set text = field.text if field.input.role == "text" else field.level_text(field.value) %}
    {{ render("binary", text) }} as {{ field.value }},
    {% if field in join.shared %}
    {{ cells.key(text) }} as {{ field.alias("level") }},
    {% endif %}
    {% endif %}
    {% endfor %}
    {{ join.keys + join.dates + ([sql("nbsql_moment")] if join.cutoff else []) }}
from {{ ref("related/cells", join.slug, join=join) }} as parsed
{% if join.shared %}{{ render("optimization_fence") }}{% endif %}
