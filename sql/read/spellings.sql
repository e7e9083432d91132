-- A value of one column, as text, and how many of the rows that are looked at have it.
{% from "macros.sql" import unpivot with context %}
select feature, value, count(*) as tally
from (
    {% call(column) unpivot(ref("read/sample"), [], columns) %}{{ cells.text("unpivoted." + dialect.identifier(column.name), column.family) }}{% endcall %}

) as all_cells
group by feature, value
