{% if dynamic and training %}
select {{ spliced("nbsql_cell(source, target, 'target')") }} as nbsql_class, * from {{ spliced("source") }}
{% elif training %}
select coalesce(unpack(nbsql_text(columns(lambda name: lower(name) in (lower(target), 'nbsql_row'))))) as nbsql_class, *
from (select *, null as nbsql_row from nbsql_source(source))
{% else %}
select * from {{ sql("nbsql_numbered" if dynamic else "query_table(source)") }}
{% endif %}
