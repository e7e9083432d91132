-- The same counts, by key. A missing parent is '', so that the counts with fewer parents are sums of these.
{% set spellings = ref("dependent/spellings") %}
with level_keys as {{ render("materialized") }} (
    select spelling, coalesce({{ cells.level(cells.key("spelling")) }}, '') as level_key
    from (
        select {{ render("binary", "coalesce(value, '')") }} as spelling from {{ spellings }} as spellings
        union
        select {{ render("binary", "coalesce(parent_1, '')") }} from {{ spellings }} as spellings
        union
        select {{ render("binary", "coalesce(parent_2, '')") }} from {{ spellings }} as spellings
    ) as seen
)

select
    {{ groups }}, spellings.feature, own.level_key as value_key, tally, n,
    firsts.level_key as parent_1,
    case when second_parent = '' then '' else seconds.level_key end as parent_2
from {{ spellings }} as spellings
join {{ ref("dependent/parents") }} as parents on parents.feature = spellings.feature
join level_keys as own on own.spelling = coalesce(value, '')
join level_keys as firsts on firsts.spelling = coalesce(parent_1, '')
join level_keys as seconds on seconds.spelling = coalesce(parent_2, '')
where own.level_key <> ''
