-- A cell of a feature's table in one class: its training rows, and what it adds to the score.
with cells as (
{% for kind in kinds if exists("diagnostics/cells/" + kind.name) %}
    select * from {{ ref("diagnostics/cells/" + kind.name) }} as cells
    {{ union_all(loop) }}
{% endfor %}
)

select feature, parent_1, parent_2, value_key, value, class_key, coalesce(tally, 0) as tally, coalesce(n, 0) as n, points
from cells
