-- A row of the source whose values are looked at: one of the first, or any if there is no limit.
select {% for column in columns %}{{ cell_of(dialect, column) }} as {{ dialect.identifier(column.name) }}{% if not loop.last %}, {% endif %}{% endfor %}

from {{ source.sql }} as source
{% if sample %}
limit {{ sample }}
{% endif %}
