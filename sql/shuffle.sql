{# A relation's rows, each with nbsql_draw, a seeded share from 0 to 1. A row's number is scrambled
   in whole numbers, so that every engine agrees. #}
{% macro drawn(relation, number) -%}
select (nbsql_twice * nbsql_twice + {{ salts[3] }}) % {{ modulus }} / {{ modulus | float }} as nbsql_draw, squared.*
from (
    select (nbsql_once * nbsql_once + {{ salts[2] }}) % {{ modulus }} as nbsql_twice, mixed.*
    from (
        select ({{ sql(number) }} % {{ modulus }} * {{ salts[0] }} + {{ salts[1] }}) % {{ modulus }} as nbsql_once, numbered.*
        from {{ sql(relation) }} as numbered
    ) as mixed
) as squared
{%- endmacro %}
