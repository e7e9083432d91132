-- A column's level in a class, and the points that its own terms give the rows there, on average.
with terms as (
    select name, value_key, class_key, sum(tally) as tally, sum(n) as n, sum(n * points) / sum(n) as points
    from {{ ref("diagnostics/centred") }} as cells
    join {{ ref("score/owners") }} as owners on owners.feature = cells.feature
    where name in ({{ names }}) and share = 1 and n > 0
    group by cells.feature, name, value_key, class_key
)

select name, value_key, '' as parent_1, class_key, max(tally) as tally, max(n) as n, sum(points) as points
from terms
group by name, value_key, class_key
