-- A row of the source or of a related table, with its keys in the form that is matched, and its dates.
select
    {{ listing(side.cell_columns) }}
from {{ sql(side.relation.sql) }} as {{ side.alias }}
{% if side.written %}{{ render("optimization_fence") }}{% endif %}
