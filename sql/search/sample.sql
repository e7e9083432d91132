-- A labelled row that the search reads, with its numbers parsed and its place in a seeded order,
-- or from the latest back if rows have times.
-- It is kept if its draw is below its class's rate.
{% from "shuffle.sql" import drawn with context %}
{% set label = cells.class_key(cells.text("nbsql_class", label_family)) %}
with drawn as (
    {{ drawn(ref("read/rows"), "nbsql_row") }}
),

likely as (
    select {{ label }} as nbsql_class_key, drawn.* from drawn where nbsql_draw < {{ rates.values() | max }}
    {{ render("optimization_fence") }}
),

rated as (
    select
        nbsql_draw / case nbsql_class_key
            {% for key, rate in rates.items() %}
            when {{ key }} then {{ rate }}
            {% endfor %}
        end as nbsql_order,
        likely.*
    from likely
)

select
    {% for field in fields.values() %}
    {{ field.value }} as {{ dialect.identifier(field.name) }},
    {% endfor %}
    nbsql_class as {{ dialect.identifier(spec.target) }},
    nbsql_class_key,
    row_number() over (order by {{ sql("nbsql_time desc nulls last, " if in_time else "") }}nbsql_order, nbsql_row) as nbsql_position
from rated
where nbsql_order < 1
