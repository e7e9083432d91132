{# With a cut-off, the positive class beats every other at or above it, and loses to all below. #}
{% macro utility(probability) -%}
{% from "macros.sql" import tie with context -%}
case when {{ sql(probability) }} >= {{ rule.threshold }} * (1 - {{ tie() }}) then 2 else -1 end
{%- endmacro %}
