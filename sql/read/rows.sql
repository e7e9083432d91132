-- A row as the model sees it. A value is null where it is missing, and a number also where it is
-- not finite. A fault says what else is the matter with a number.
{{ compute("materialized" if shared else "not_materialized") -}}
select
    {% for name in carried %}
    {{ name }},
    {% endfor %}
    {% for field in fields.values() %}
    {% set cell, number = field.alias("cell"), field.alias("number") %}
    {% set text = cells.text(number, "float") if field.numeric and not field.written else cells.text(cell, field.family) %}
    {% if field.numeric and strict %}
    case
        {% if field.written %}
        when {{ number }} is null then case
            when not {{ numerals.is_marker(text, field.input.unit) }} then {{ render("fail", render("concat", dialect.literal("nbsql: not a number in " + field.name + ": "), text)) }}
        end
        {% else %}
        when {{ number }} is null then null
        {% endif %}
        {% if field.input.role == "counts" %}
        when {{ number }} < 0 then {{ render("fail", render("concat", dialect.literal("nbsql: a negative count in " + field.name + ": "), text)) }}
        {% endif %}
        else {{ cells.finite(number) }}
    end
    {%- elif field.numeric and checked is defined and checked %}
    {{ cells.finite(number, sure=field.name in complete) }}
    {%- elif field.numeric %}
    case
        {# With AND in place of the inner CASE, DuckDB would look for a marker in every cell. #}
        {% if field.written %}
        when {{ number }} is null then case when not {{ numerals.is_marker(text, field.input.unit) }} then 'unreadable'{% if field == weight %} else 'weightless'{% endif %} end
        {% endif %}
        {% if field == weight %}
        when {{ cells.finite(number) }} is null then 'weightless'
        {% endif %}
        {% if field == weight or field.input.role == "counts" %}
        when {{ number }} < 0 then 'negative'
        {% endif %}
        when not ({{ cells.is_finite(number) }}) then 'infinite'
        {% if field.written and counting %}
        when {{ render("binary", text) }} >= '00' and {{ render("binary", text) }} < '0:' then 'padded'
        {% endif %}
        {% if field.written and field.decimal not in (source.decimal, source.likely_decimal) %}
        when {{ numerals.may_be_grouped(text, field.decimal) }} then 'grouped'
        {% endif %}
    end as {{ field.alias("fault") }},
    {{ cells.finite(number, sure=field.name in complete) }}
    {%- elif field.input.role == "text" %}
    {{ cells.free_text(text) }}
    {%- else %}
    {{ cell }}
    {%- endif %} as {{ field.value }}{% if not loop.last %},{% endif %}

    {% endfor %}
from {{ ref("read/cells") }} as parsed
{% if weight %}
where coalesce({{ weight.alias("number") }}, 1) <> 0
{% endif %}
