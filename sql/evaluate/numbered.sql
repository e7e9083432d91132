-- A row of the source, with its number from 1, and its group if there are groups.
-- In time, the rows of one moment are a group.
select
    {% if group %}
    {% set named = render("concat", "'group '", cells.key(cells.text(group, group_family))) %}
    coalesce({{ named }}, {{ render("concat", "'row '", cast("nbsql_number", "text")) }}) as nbsql_group,
    {% endif %}
    source.*
from (
    select
        {% for column in columns %}
        source.{{ dialect.identifier(column.name) }},
        {% endfor %}
        {% if in_time %}
        source.nbsql_time as nbsql_group,
        {% endif %}
        {{ number }} as nbsql_number
    from {{ source }} as source
) as source
