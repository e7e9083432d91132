-- A row's most probable classes, in order.
{% from "score/macros.sql" import rounded with context %}
{% set top = [extras.top, classes | length] | min %}
with ranked as (
    select
        posterior.*,
        row_number() over (
            partition by nbsql_row order by round(probability * 1e11) desc, {{ rounded("score") }} desc, class_number
        ) as ordinal
    from {{ ref("score/choice") }} as posterior
)

select
    {% for ordinal in range(1, top + 1) %}
    max(case when ordinal = {{ ordinal }} then class end) as nbsql_top_{{ ordinal }},
    max(case when ordinal = {{ ordinal }} then probability end) as nbsql_top_p_{{ ordinal }},
    {% endfor %}
    nbsql_row as nbsql_top_row
from ranked
where ordinal <= {{ top }}
group by nbsql_row
