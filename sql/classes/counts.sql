-- A label as it is spelt in the source, and its rows.
{% from "macros.sql" import by_groups, weighted_count with context %}
select {{ by_groups() }}count(*) as tally, {{ weighted_count() }} as n
from {{ ref("read/rows") }} as each_row
group by {{ groups }}
