{# What can be the matter with a number: as a word for nbsql to report, or as an error. #}

{% macro fault(field) -%}
{% set number, text = field.alias("number"), field.text %}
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
        {% if field.written and training %}
        when {{ render("binary", text) }} >= '00' and {{ render("binary", text) }} < '0:' then 'padded'
        {% endif %}
        {% if field.written and field.decimal not in (source.decimal, source.likely_decimal) %}
        when {{ numerals.may_be_grouped(text, field.decimal) }} then 'grouped'
        {% endif %}
    end
{%- endmacro %}

{# For views, macros and exports, whose rows nobody has looked at beforehand. #}
{% macro checked(field) -%}
{% set number = field.alias("number") %}
{% macro failure(problem) %}{{ render("fail", render("concat", dialect.literal("nbsql: " + problem + " in " + field.name + ": "), field.text)) }}{% endmacro %}
case
        {% if field.written %}
        when {{ number }} is null then case when not {{ numerals.is_marker(field.text, field.input.unit) }} then {{ failure("not a number") }} end
        {% endif %}
        {% if field.input.role == "counts" %}
        when {{ number }} < 0 then {{ failure("a negative count") }}
        {% endif %}
        when {{ number }} is not null then {{ cells.finite(number) }}
    end
{%- endmacro %}
