-- A feature, or the target, in one fold's model, and the name that keeps it apart from the others'.
with copies (feature, fold, name) as (
    {{ values(copies) }}
)

select * from copies
