-- A level of a column that has or is a parent, numbered from 1, as its plain feature counted it.
-- Level 0, whose key is '', stands for a parent that is missing, unseen or not there at all.
with names as (
    select child as name from {{ ref("dependent/parents") }} as parents
    union
    select first_parent from {{ ref("dependent/parents") }} as parents
    union
    select second_parent from {{ ref("dependent/parents") }} as parents
),

levels as (
    select feature as name, value_key, min(value) as value
    from {{ ref("counts") }} as counts
    where kind = 'category' and feature in (select name from names)
    group by feature, value_key

    union all

    select name, '', '(unknown)' from names
)

select
    levels.*,
    row_number() over (partition by name order by {{ render("binary", "value_key") }}) - 1 as level_number,
    count(*) over (partition by name) - 1 as levels
from levels
