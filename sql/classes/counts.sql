-- A label, and how many rows have it.
select {{ groups }}, count(*) as tally, {{ weighted_count }} as n
from {{ ref("read/rows") }} as each_row
group by {{ groups }}
