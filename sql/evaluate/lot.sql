{# Rows go to folds in lots. A lot is a group, or else the rows of one label that are a multiple of
   a prime apart: a single row in a small table, and few lots to sort in a large one. #}
{% macro lot() -%}
{% if group %}
{% set named = say("concat", "'group '", cells.key(cells.text(group, group_family))) %}
coalesce({{ named }}, {{ say("concat", "'row '", cast("source.nbsql_number", "text")) }})
{%- else %}
source.nbsql_number % 20011
{%- endif %}
{%- endmacro %}
