-- A row of the source, with its number from 1, and its group if there are groups.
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
        {{ number }} as nbsql_number
    from {{ source }} as source
) as source
