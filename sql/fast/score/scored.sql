-- The row, with its prediction: the first class of highest utility, as in score/choice.
{% from "score/macros.sql" import decided with context %}
{% set ruled = rule.costs or rule.threshold is not none %}
{% macro of_chosen(results) -%}
case
        {% for class in classes %}
        when {{ class.alias("utility" if ruled else "p") }} >= {{ sql("nbsql_highest_utility" if ruled else "nbsql_highest") }} - {{ tie }} then {{ results[loop.index0] }}
        {% endfor %}
    end
{%- endmacro %}
{% set probability = of_chosen(aliases(classes, "p")) if ruled else sql("nbsql_highest") %}
select
    {{ decided(of_chosen(classes | map(attribute="label") | list), probability) }} as nbsql_prediction,
    {{ passed_on + aliases(classes, "p") }}, {{ probability }} as nbsql_probability
from {{ ref("fast/wide/utility" if ruled else "fast/wide/posterior") }} as posterior
