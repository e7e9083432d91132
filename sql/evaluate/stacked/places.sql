-- A value as some row has written it, its key, and its number. Each category's first place is the
-- empty text's, and serves for every value that is missing.
with items as (
    select feature, written as item, value_key as match_key
    from {{ parts }} as parts
    where written is not null

    union

    select feature, '', {{ cells.level(cast("null", "text")) }} from {{ parts }} as parts where kind = 'category'
)

select items.*, row_number() over (order by feature, item) as place from items
