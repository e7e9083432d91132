-- The same counts, each with its level's key, which " Sunny" and "sunny" share. Missing values have none.
with keyed as (
    select spellings.*, {{ cells.key("value") }} as own_key from {{ ref("category/spellings") }} as spellings
)

select
    {{ groups }}, feature, {{ cells.level("own_key") }} as value_key, tally, n,
    case when own_key is not null then {{ cells.spelling("value") }} end as value
from keyed
where {{ cells.level("own_key") }} is not null
