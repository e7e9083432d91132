-- As category/matches, with the keys that plain SQL makes of spellings that it cannot normalise.
with aliases (feature, alias, match_key) as (
    {{ values(other_keys) }}
)

select * from {{ ref("category/matches") }} as matches
union all
select matches.feature, alias, value_key, null, levels
from {{ ref("category/matches") }} as matches
join aliases on aliases.feature = matches.feature and aliases.match_key = matches.match_key
