-- A cell in one class, with the rows of all classes, and its points above the mean of all classes':
-- only such differences move a probability. A likelihood of 0 counts as a very small one.
with cells as (
    select cells.*, case when points < -100 then -100 else points end as bounded from {{ ref("diagnostics/cells") }} as cells
)

select
    feature, parent_1, parent_2, value_key, value, class_key,
    sum(tally) over cell as tally, sum(n) over cell as n, bounded - avg(bounded) over cell as points
from cells
window cell as (partition by feature, parent_1, parent_2, value_key)
