-- A spelling or a key that the rows have, and its number. Each category also has a place with no
-- item, for the values that give no evidence.
with known as (
    select distinct feature, value, value_key from {{ parts }} as parts where kind = 'category'
),

items as (
    select feature, value as item, value_key as match_key from known where value is not null
    union
    select feature, value_key, value_key from known
    union
    select feature, null, null from known
)

select items.*, row_number() over (order by feature, item) as place from items
