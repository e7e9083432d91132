-- A fault in a column of numbers, and how many rows have it. Rows are grouped and not filtered:
-- with a filter among its readers, DuckDB holds a whole file in memory instead of streaming it.
{% from "macros.sql" import unpivot with context %}
{% set columns %}{% for field in watched %}{{ field.alias("fault") }}{% if not loop.last %}, {% endif %}{% endfor %}{% endset %}
with patterns as (
    select {{ columns }}, count(*) as tally
    from {{ ref("read/rows") }} as each_row
    group by {{ columns }}
),

faults as (
    {% call(field) unpivot(sql("patterns"), ["tally"], watched) %}{{ field.alias("fault") }}{% endcall %}

)

select feature, value as fault, {{ cast("sum(tally)", "integer") }} as tally
from faults
where value is not null
group by feature, value
