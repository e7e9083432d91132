{# Rows go to folds in buckets. A bucket is a group, or else the rows of one label whose numbers
   differ by a multiple of a prime: a single row in a small table, and few buckets to sort in a large one. #}
{% macro bucket() %}{% if group or in_time %}source.nbsql_group{% else %}source.nbsql_number % {{ period }}{% endif %}{% endmacro %}

{# −ln P, with P at least 2⁻⁵², so that one row cannot make a sum infinite. #}
{% macro loss(p) %}-ln(case when {{ sql(p) }} > {{ 2.0 ** -52 }} then {{ sql(p) }} else {{ 2.0 ** -52 }} end){% endmacro %}

{# A bin of log-odds. The tiny amounts keep 0 and 1 finite, and even odds off a bin's edge. #}
{% macro bin(p, steps) %}floor((ln(({{ p }} + {{ 1e-300 }}) / (1 - {{ p }} + {{ 1e-300 }})) + {{ 5e-10 }}) * {{ steps }}){% endmacro %}
