-- A fault in a column of numbers, and how many rows have it. Rows are grouped and not filtered:
-- with a filter among its readers, DuckDB holds a whole file in memory instead of streaming it.
{% set columns = aliases(watched, "fault") %}
with patterns as (
    select {{ columns }}, count(*) as tally from {{ ref("read/rows") }} as each_row group by {{ columns }}
),

faults as (
    {{ unpivot(sql("patterns"), ["tally"], by_name(watched, columns)) }}
)

select feature, value as fault, {{ cast("sum(tally)", "integer") }} as tally
from faults
where value is not null
group by feature, value
