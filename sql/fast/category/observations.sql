-- One feature of one new row, and the key of its value, which is made once for each spelling.
with observations as (
    {{ unpivot(ref("read/rows"), ["nbsql_row"], texts(features.category)) }}
),

spellings as (
    select feature, value, {{ cells.level(cells.key("value")) }} as match_key
    from (select distinct feature, {{ render("binary", "coalesce(value, '')") }} as value from observations) as seen
)

select nbsql_row, observations.feature, match_key
from observations
join spellings on spellings.feature = observations.feature and spellings.value = coalesce(observations.value, '')
