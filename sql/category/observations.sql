-- One feature of one new row, and the key of its value. Each spelling's key is made once.
with observations as (
    {{ unpivot(ref("read/rows"), ["nbsql_row"], levels(features.category)) }}
),

spellings as (
    select feature, value, {{ cells.level(cells.key("value")) }} as match_key
    from (select distinct feature, {{ render("binary", "coalesce(value, '')") }} as value from observations) as seen
)

select nbsql_row, observations.feature, match_key
from observations
join spellings on spellings.feature = observations.feature and spellings.value = coalesce(observations.value, '')
