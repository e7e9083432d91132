-- A spelling or a key that some fold's model knows, and its number. Each category also has a place
-- with no item, for the values that give no evidence.
with known as (
    select copies.feature, value, match_key
    from {{ ref("category/matches") }} as matches
    join {{ ref("evaluate/stacked/copies") }} as copies on copies.name = matches.feature
    where copies.feature <> {{ spec.target }}
),

items as (
    select feature, value as item, match_key from known where value is not null
    union
    select feature, match_key, match_key from known
    union
    select feature, null, null from known
)

select items.*, row_number() over (order by feature, item) as place from items
