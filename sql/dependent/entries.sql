-- An entry of a feature's table: a level of its own and one of each parent's, numbered from 1.
select
    parents.feature,
    firsts.value_key as parent_1,
    seconds.value_key as parent_2,
    own.value_key,
    (seconds.level_number * (firsts.levels + 1) + firsts.level_number) * own.levels + own.level_number as entry,
    (seconds.levels + 1) * (firsts.levels + 1) * own.levels as entries
from {{ ref("dependent/parents") }} as parents
join {{ ref("dependent/levels") }} as own on own.name = parents.child and own.level_number > 0
join {{ ref("dependent/levels") }} as firsts on firsts.name = parents.first_parent
join {{ ref("dependent/levels") }} as seconds on seconds.name = parents.second_parent
