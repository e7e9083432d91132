-- A row of the source whose values are looked at: one of the first, or any if there is no limit.
select {% for column in columns %}{{ cell_of(dialect, column) }} as {{ dialect.identifier(column.name) }}{% if not loop.last %}, {% endif %}{% endfor %}

{% if sample and source.numbered %}
{# Under a LIMIT, DuckDB would read ahead into later row groups. #}
from {{ sql(source.numbered) }} as source
where nbsql_number <= {{ sample }}
{% elif sample %}
from {{ source.sql }} as source
limit {{ sample }}
{% else %}
from {{ source.sql }} as source
{% endif %}
