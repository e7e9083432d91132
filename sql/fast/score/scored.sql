-- The row, with its prediction: the first class of highest utility, as in score/choice.
{% from "fast/wide/macros.sql" import of_chosen, rows_for, ruled with context %}
{% from "score/macros.sql" import decided with context %}
{% set probability = of_chosen(aliases(classes, "p")) if ruled else sql("nbsql_highest") %}
select
    {{ decided(of_chosen(classes | map(attribute="label") | list), probability) }} as nbsql_prediction,
    {{ passed_on + results | reject("in", ["nbsql_prediction", "nbsql_probability"]) | list }}, {{ probability }} as nbsql_probability
from {{ rows_for() if extras.steps else ref("fast/wide/utility" if ruled else "fast/wide/posterior") }} as posterior
