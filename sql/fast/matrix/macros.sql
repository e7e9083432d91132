{# The matrix plan holds a row's scores in one list, so its statement does not grow with the classes. #}

{% set measured = features.gaussian + features.histogram %}
{% set looks_up = features.category or features.histogram %}

{# A list by class, with null for one class. #}
{% macro without(items, number) -%}
list_transform({{ sql(items) }}, lambda item, number: case when number <> {{ number }} then item end)
{%- endmacro %}
