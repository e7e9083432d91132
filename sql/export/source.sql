-- Rows that hold the same values are scored once, and found again by a fingerprint of those.
select
    {{ fingerprint }} as nbsql_source,
    {% for name in spec.columns %}
    min(nbsql_table.{{ dialect.identifier(name) }}) as {{ dialect.identifier(name) }}{{ comma(loop) }}
    {% endfor %}
from {{ table }} as nbsql_table
group by 1
