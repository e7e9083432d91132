-- The model: its counts, and a row for each setting and for each column's role.
{% if dynamic %}
select * from {{ spliced("model") }}
{% else %}
with nbsql_model as not materialized (
    -- Any other table gets these columns too, so that the error can say what is wrong with it.
    select '' as kind, '' as feature, '' as value_key, '' as value, '' as class_key, 0 as tally, 0 as n, 0 as mean, 0 as m2 where false
    union all by name from query_table(model)
)

select * from (
    from nbsql_model union all by name
    select nbsql_fail(case when count(*) = 0 then model || ' was not made by nbsql_train' end)::varchar as kind from nbsql_model where kind = 'setting'
)
where kind is not null
{% endif %}
