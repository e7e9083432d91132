-- A scored row, from either plan. Below the rule's least probability it is left undecided.
{% from "macros.sql" import carried_on, tie with context %}
select
    {{ carried_on() }}
    {% for column in results if column != "nbsql_prediction" %}
    {{ column }},
    {% endfor %}
    {% if rule.min_probability is none %}
    nbsql_prediction,
    {% else %}
    case when nbsql_probability >= {{ rule.min_probability }} - {{ tie() }} then nbsql_prediction end as nbsql_prediction,
    {% endif %}
    nbsql_blank,
    nbsql_impossible
from {{ ref("score/" + plan + "/scored") }} as scored
