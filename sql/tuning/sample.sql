-- A labelled row that the search reads, with its numbers parsed and its place in a seeded order.
-- A row's draw is its number, scrambled in whole numbers so that every engine agrees. It is kept if
-- the draw, as a share of the modulus, is below its class's rate.
{% set label = cells.key(cells.text("nbsql_class", label_family)) %}
with mixed as (
    select (nbsql_row % {{ modulus }} * {{ salts[0] }} + {{ salts[1] }}) % {{ modulus }} as nbsql_once, each_row.*
    from {{ ref("read/rows") }} as each_row
),

squared as (
    select (nbsql_once * nbsql_once + {{ salts[2] }}) % {{ modulus }} as nbsql_twice, mixed.* from mixed
),

drawn as (
    select (nbsql_twice * nbsql_twice + {{ salts[3] }}) % {{ modulus }} / {{ modulus | float }} as nbsql_draw, squared.*
    from squared
),

likely as (
    select {{ label }} as nbsql_class_key, drawn.* from drawn where nbsql_draw < {{ rates.values() | max }}
    {{ say("fence") }}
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
    row_number() over (order by nbsql_order, nbsql_row) as nbsql_place
from rated
where nbsql_order < 1
