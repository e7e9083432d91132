{# Rows go to folds in buckets. A bucket is a group, or else the rows of one label whose numbers
   differ by a multiple of a prime: a single row in a small table, and few buckets to sort in a large one. #}
{% macro bucket() %}{% if group %}source.nbsql_group{% else %}source.nbsql_number % {{ period }}{% endif %}{% endmacro %}

{# The columns of evaluate/histogram, under GROUP BY. #}
{% macro bin_figures(class, probability) -%}
{{ class }} as class,
    min({{ probability }}) as lowest,
    max({{ probability }}) as highest,
    {{ cast("count(*)", "float") }} as n,
    sum(case when truth = case when {{ class }} = 0 then likeliest else {{ class }} end then {{ 1.0 }} else 0 end) as hits,
    sum({{ probability }}) as expected
{%- endmacro %}
