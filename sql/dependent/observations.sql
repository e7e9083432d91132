-- The entry that one row has in one feature's table, unless its own value is missing or unseen.
{% from "macros.sql" import unpivot with context %}
{% from "dependent/macros.sql" import family with context %}
{% set columns = [] %}
{% call(field) family() %}{% set _ = columns.append(field) %}{% endcall %}
with observations as (
    {% call(field) unpivot(ref("read/rows"), ["nbsql_row"], columns) %}{{ field.level_text(field.level) }}{% endcall %}

),

spellings as (
    select feature, value as spelling, {{ cells.level(cells.key("value")) }} as match_key
    from (select distinct feature, {{ render("binary", "coalesce(value, '')") }} as value from observations) as seen
),

known as {{ render("materialized") }} (
    select nbsql_row, observations.feature as name, matches.value_key
    from observations
    join spellings
        on spellings.feature = observations.feature and spellings.spelling = coalesce(observations.value, '')
    join {{ ref("category/matches") }} as matches
        on matches.feature = spellings.feature and matches.match_key = spellings.match_key
)

select
    own.nbsql_row,
    terms.feature,
    coalesce(firsts.value_key, '') as parent_1,
    coalesce(seconds.value_key, '') as parent_2,
    own.value_key
from known as own
join {{ ref("dependent/parents") }} as terms on terms.child = own.name
left join known as firsts on firsts.nbsql_row = own.nbsql_row and firsts.name = terms.first_parent
left join known as seconds on seconds.nbsql_row = own.nbsql_row and seconds.name = terms.second_parent
