{# What one related row gives to a statistic. #}
{% macro term(statistic, join) -%}
{% set field = join.fields.get(statistic.column) %}
{% if statistic.kind == "rows" %}1
{%- elif statistic.kind == "latest" %}nbsql_moment
{%- elif statistic.kind == "values" %}case when {{ field.value }} is not null then 1 end
{%- elif statistic.kind == "size" %}abs({{ field.value }})
{%- elif statistic.kind == "level" %}case when {{ field.alias("level") }} = {{ statistic.level }} then 1 end
{%- else %}{{ field.value }}
{%- endif %}
{%- endmacro %}

{# A sum, rounded at the twelfth digit of its terms' size. The later ones depend on the order of
   adding, and could put one row in another bin from run to run. #}
{% macro settled_sum(join, input) -%}
{% set size = join.total("size", input) %}
{% set scale %}power({{ 10.0 }}, 11 - floor(log10({{ size }}))){% endset %}
case when {{ size }} > {{ 1e-100 }} then floor({{ join.total("sum", input) }} * {{ scale }} + {{ 0.5 }}) / {{ scale }} else 0 end
{%- endmacro %}
