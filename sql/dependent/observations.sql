-- The entry that one row has in one feature's table, unless its own value is missing or unseen.
with known as {{ render("materialized") }} (
    select nbsql_row, observations.feature as name, bands.value_key as value_key
    from {{ ref("category/observations", "of_family", features={"category": family}) }} as observations
    join {{ ref("category/matches") }} as matches
        on matches.feature = observations.feature and matches.match_key = observations.match_key
    join {{ ref("dependent/bands") }} as bands on bands.name = matches.feature and bands.level_key = matches.value_key
)

select
    own.nbsql_row as nbsql_row,
    parents.feature,
    coalesce(firsts.value_key, '') as parent_1,
    coalesce(seconds.value_key, '') as parent_2,
    own.value_key as value_key
from known as own
join {{ ref("dependent/parents") }} as parents on parents.child = own.name
left join known as firsts on firsts.nbsql_row = own.nbsql_row and firsts.name = parents.first_parent
left join known as seconds on seconds.nbsql_row = own.nbsql_row and seconds.name = parents.second_parent
