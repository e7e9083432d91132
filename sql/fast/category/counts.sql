-- As category/counts. The test of tally stops a planner from making a key for each row, ahead of the grouping.
with keyed as (
    select spellings.*, case when tally > 0 then {{ cells.key("value") }} end as own_key
    from {{ ref("category/spellings") }} as spellings {{ render("optimization_fence") }}
)

select
    {{ groups }}, feature, {{ cells.level("own_key") }} as value_key, tally, n,
    case when own_key is not null then {{ cells.spelling("value") }} end as value
from keyed
where {{ cells.level("own_key") }} is not null
