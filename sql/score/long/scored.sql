-- The row, with its prediction and a column of probability for each class.
{% from "macros.sql" import of_class with context %}
with verdicts as (
    select
        {% for class in classes if not extras.top %}
        coalesce({{ of_class("probability", class) }}, 0) as nbsql_p_{{ class.number }},
        {% endfor %}
        max(case when chosen = 1 then class end) as nbsql_prediction,
        max(case when chosen = 1 then probability end) as nbsql_probability,
        1 - max(informed) as nbsql_blank,
        max(impossible) as nbsql_impossible,
        nbsql_row as nbsql_scored_row
    from {{ ref("score/choice") }} as choice
    group by nbsql_row
)

select each_row.*, verdicts.*{% for extra in extras.steps %}, {{ sql(extra) }}.*{% endfor %}

from {{ ref("read/rows") }} as each_row
join verdicts on nbsql_scored_row = each_row.nbsql_row
{% for extra in extras.steps %}
left join {{ ref("score/" + extra) }} as {{ sql(extra) }} on nbsql_{{ sql(extra) }}_row = each_row.nbsql_row
{% endfor %}
