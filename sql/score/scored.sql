-- The row, with its prediction and a column of probability for each class.
{% from "score/macros.sql" import decided with context %}
with predictions as (
    select
        {% for class in classes if not extras.top %}
        coalesce({{ of_class("probability", class) }}, 0) as {{ class.alias("p") }},
        {% endfor %}
        max(case when chosen = 1 then {{ decided("class", "probability") }} end) as nbsql_prediction,
        max(case when chosen = 1 then probability end) as nbsql_probability,
        1 - max(has_evidence) as nbsql_blank,
        max(impossible) as nbsql_impossible,
        nbsql_row as nbsql_scored_row
    from {{ ref("score/choice") }} as choice
    group by nbsql_row
)

select {{ leading(carried) }} {{ results }}, nbsql_blank, nbsql_impossible
from {{ ref("read/rows") }} as each_row
join predictions on nbsql_scored_row = each_row.nbsql_row
{% for extra in extras.steps %}
left join {{ ref("score/" + extra) }} as extra_{{ sql(extra) }} on nbsql_{{ sql(extra) }}_row = each_row.nbsql_row
{% endfor %}
