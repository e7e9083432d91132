-- A row's prediction, as 1, and the runner-up, as 2.
with ranked as (
    select
        nbsql_row,
        class_key,
        row_number() over (
            partition by nbsql_row order by chosen desc, probability desc, score desc, class_number
        ) as side
    from {{ ref("score/choice") }} as choice
)

select * from ranked where side <= 2
