-- The class that a row's reasons are for, as 1, and the likeliest other, as 2.
{% from "score/macros.sql" import rounded with context %}
with ranked as (
    select
        nbsql_row,
        class_key,
        row_number() over (
            partition by nbsql_row
            order by {% if extras.reasons_for is not none %}case when class_key = {{ extras.reasons_for }} then 0 else 1 end{% else %}chosen desc{% endif %}, round(probability * 1e11) desc, {{ rounded("score") }} desc, class_number
        ) as side
    from {{ ref("score/choice") }} as choice
)

select * from ranked where side <= 2
