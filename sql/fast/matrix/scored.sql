-- The row, with its prediction and a column of probability for each class, as in score/scored.
{% from "score/macros.sql" import decided with context %}
{% set labels = dialect.literal(classes | map(attribute="label") | list) %}
with predictions as (
    select
        {% for class in classes if not extras.top %}
        probabilities[{{ class.number }}] as {{ class.alias("p") }},
        {% endfor %}
        {% for ordinal in range(1, [extras.top, classes | length] | min + 1) %}
        labels[places[{{ ordinal }}].number] as nbsql_top_{{ ordinal }}, places[{{ ordinal }}].probability as nbsql_top_p_{{ ordinal }},
        {% endfor %}
        {% if extras.log_odds %}
        log_odds as nbsql_log_odds,
        {% endif %}
        {{ decided("labels[chosen]", "probability") }} as nbsql_prediction,
        probability as nbsql_probability,
        {{ cast("blank", "integer") }} as nbsql_blank,
        {{ cast("ruled_out", "integer") }} as nbsql_impossible,
        nbsql_row as nbsql_scored_row
    from (select *, [{{ labels }}] as labels from {{ ref("fast/matrix/results") }} as results) as labelled
)

select {{ leading(carried) }} {{ results }}, nbsql_blank, nbsql_impossible
from {{ ref("read/rows") }} as each_row
join predictions on nbsql_scored_row = each_row.nbsql_row
{% if extras.reasons %}
left join {{ ref("score/reasons") }} as reasons on nbsql_reasons_row = each_row.nbsql_row
{% endif %}
