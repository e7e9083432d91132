-- A fault in a column of numbers, and how many rows have it.
{% from "macros.sql" import unpivot with context %}
with faulty as (
    select * from {{ ref("read/rows") }} as each_row
    where coalesce({% for field in watched %}{{ field.alias("fault") }}, {% endfor %}null) is not null
),

faults as (
    {% call(field) unpivot(sql("faulty"), [], watched) %}{{ field.alias("fault") }}{% endcall %}

)

select feature, value as fault, count(*) as tally
from faults
where value is not null
group by feature, value
