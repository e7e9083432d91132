-- One of a feature's `most` commonest levels or terms, and its code from 0. It is seen `least` times or more.
with ranked as (
    select
        feature, value_key,
        row_number() over (partition by feature order by count(*) desc, {{ render("binary", "value_key") }}) as ordinal
    from {{ ref("search/observations") }} as observations
    group by feature, value_key
    having count(*) >= {{ least }}
)

select feature, value_key, {{ cast("ordinal - 1", "integer") }} as code from ranked where ordinal <= {{ most }}
