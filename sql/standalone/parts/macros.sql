{# A row for each cell of the columns that have a role: as text or, for numbers, parsed. #}
{% macro cells_of(role) -%}
{% set rows = ref("read/rows") %}
{% if dynamic %}
select {{ groups }}, {{ spliced("nbsql_cells(source, %s, '%s')" % ("roles" if training else "nbsql_roles(model)", role)) }} from {{ rows }}
{%- else %}
{% set roles = ref("standalone/parts/roles") %}
select {{ groups }}, feature, nbsql_value as value
from nbsql_cells_as_{{ sql("numbers" if role == "number" else "texts") }}('{{ rows }}', (select list(name) from {{ roles }} where role = {{ role }}))
join {{ roles }} on name = nbsql_name and role = {{ role }}
{%- endif %}
{%- endmacro %}
