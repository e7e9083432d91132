-- The same counts, with the key that spellings of a level share. A missing value has none, and is dropped.
with keyed as (
    {# The test of tally stops a planner from making a key for each row, ahead of the grouping. #}
    select spellings.*, case when tally > 0 then {{ cells.key("value") }} end as value_key
    from {{ ref("category/spellings") }} as spellings {{ render("optimization_fence") }}
)

select
    {{ groups }}, feature, {{ cells.level("value_key") }} as value_key, tally, n,
    case when value_key is not null then {{ cells.spelling("value") }} end as value
from keyed
where {{ cells.level("value_key") }} is not null
