-- The conditions that speak most for a row's prediction and against the runner-up, strongest first.
--     strength = ln P(value | prediction) − ln P(value | runner-up)
with reasons as (
    select
        nbsql_row,
        reason,
        for_first - for_second as strength,
        row_number() over (
            partition by nbsql_row
            order by round((for_first - for_second) * 1e9) desc, {{ render("binary", "name") }}, {{ render("binary", "value") }}
        ) as ordinal
    from {{ ref("score/contrasts") }} as contrasts
    where for_first > for_second + {{ tie }}{% if spec.is_scorecard %} and value <> {{ no_words }}{% endif %}

)

select
    {% for ordinal in range(1, extras.reasons + 1) %}
    max(case when ordinal = {{ ordinal }} then reason end) as nbsql_reason_{{ ordinal }},
    max(case when ordinal = {{ ordinal }} then strength end) as nbsql_strength_{{ ordinal }},
    {% endfor %}
    nbsql_row as nbsql_reasons_row
from reasons
group by nbsql_row
