-- A level of a column that has or is a parent, numbered from 1. Level 0, whose key is '', stands
-- for a parent that is missing, unseen or not there at all.
with {{ constants("names", ["name"], (with_parents + [""]) | batch(1)) }},

levels as (
    select name, value_key, min(value) as value from {{ ref("dependent/bands") }} as bands group by name, value_key
    union all
    select name, '', '(unknown)' from names
)

select
    levels.*,
    row_number() over (partition by name order by {{ render("binary", "value_key") }}) - 1 as level_number,
    count(*) over (partition by name) - 1 as levels
from levels
