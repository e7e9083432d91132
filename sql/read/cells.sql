-- A row of the source, with the model's columns under fixed names and numbers parsed.
{# A typed number needs no cell beside it, which leaves room for more columns. #}
{{ compute("not_materialized") -}}
select
    {% for name, expression in carried.items() %}
    {{ expression }}{% if name.startswith("nbsql_") %} as {{ name }}{% endif %},
    {% endfor %}
    {% for field in fields.values() %}
    {% if field.numeric %}
    {{ numerals.number(field.raw, field.family, field.decimal, field.input.unit) }} as {{ field.alias("number") }}
    {%- endif %}{% if field.written %},
    {% endif %}{% if field.written or not field.numeric %}
    {{ field.raw }} as {{ field.alias("cell") }}
    {%- endif %}{% if not loop.last %},{% endif %}

    {% endfor %}
from {{ source.sql }} as source
{% if fields.values() | selectattr("written") | list %}{{ render("optimization_fence") }}{% endif %}
