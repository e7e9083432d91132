-- The values that speak most for a row's prediction and against the runner-up, strongest first.
--     strength = ln P(value | prediction) − ln P(value | runner-up)
with ranked as (
    select
        nbsql_row,
        class_key,
        row_number() over (
            partition by nbsql_row order by chosen desc, probability desc, score desc, class_number
        ) as ordinal
    from {{ ref("score/choice") }} as choice
),

sides as (
    select
        evidence.nbsql_row,
        feature,
        value,
        max(case when ordinal = 1 then log_likelihood end) as for_prediction,
        max(case when ordinal = 2 then log_likelihood end) as for_runner_up
    from {{ ref("score/evidence") }} as evidence
    join ranked on ranked.nbsql_row = evidence.nbsql_row and ranked.class_key = evidence.class_key
    where ordinal <= 2 and feature <> '(prior)'
    group by evidence.nbsql_row, feature, value
),

reasons as (
    select
        nbsql_row,
        {{ render("concat", render("concat", "feature", "' = '"), "value") }} as reason,
        for_prediction - for_runner_up as strength,
        row_number() over (
            partition by nbsql_row
            order by round((for_prediction - for_runner_up) * 1e9) desc, {{ render("binary", "feature") }}, {{ render("binary", "value") }}
        ) as ordinal
    from sides
    where for_prediction > for_runner_up + {{ tie }}
)

select
    {% for ordinal in range(1, extras.reasons + 1) %}
    max(case when ordinal = {{ ordinal }} then reason end) as nbsql_reason_{{ ordinal }},
    max(case when ordinal = {{ ordinal }} then strength end) as nbsql_strength_{{ ordinal }},
    {% endfor %}
    nbsql_row as nbsql_reasons_row
from reasons
group by nbsql_row
