{# Rows go to folds in buckets. A bucket is a group, or else the rows of one label whose numbers
   differ by a multiple of a prime: a single row in a small table, and few buckets to sort in a large one. #}
{% macro bucket() %}{% if group or in_time %}source.nbsql_group{% else %}source.nbsql_number % {{ period }}{% endif %}{% endmacro %}
