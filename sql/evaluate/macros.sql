{# Rows go to folds in lots. A lot is a group, or else the rows of one label whose numbers differ by
   a multiple of a prime: a single row in a small table, and few lots to sort in a large one. #}
{% macro lot() %}{% if group %}source.nbsql_group{% else %}source.nbsql_number % {{ period }}{% endif %}{% endmacro %}

{# One number for a lot and its label, as evaluate/slots stores it and evaluate/folded looks for it. #}
{% macro slot(lot, label) -%}
{{ render("position", dialect.literal(spellings), cast(label, "text")) }} * {{ period }} + {{ sql(lot) }}
{%- endmacro %}
