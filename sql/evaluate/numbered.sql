-- A row of the source, with its number from 1.
select
    {% for column in columns %}
    source.{{ dialect.identifier(column.name) }},
    {% endfor %}
    {{ say("row_number") }} as nbsql_number
from {{ source }} as source
