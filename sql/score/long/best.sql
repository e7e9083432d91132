-- A row's most probable classes, in order.
{% set top = [extras.top, classes | length] | min %}
with ranked as (
    select
        posterior.*,
        row_number() over (
            partition by nbsql_row order by round(probability * 1e11) desc, score desc, class_number
        ) as place
    from {{ ref("score/long/choice") }} as posterior
)

select
    {% for place in range(1, top + 1) %}
    max(case when place = {{ place }} then class end) as nbsql_top_{{ place }},
    max(case when place = {{ place }} then probability end) as nbsql_top_p_{{ place }},
    {% endfor %}
    nbsql_row as nbsql_best_row
from ranked
where place <= {{ top }}
group by nbsql_row
