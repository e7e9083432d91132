-- A row of the source, with its number from 1 and its lot. Rows go to folds in lots. A lot is a
-- group, or else the rows of one label whose numbers differ by a multiple of a prime: a single row
-- in a small table, and few lots to sort in a large one.
select
    source.*,
    {% if group %}
    {% set named = say("concat", "'group '", cells.key(cells.text(group, group_family))) %}
    coalesce({{ named }}, {{ say("concat", "'row '", cast("nbsql_number", "text")) }}) as nbsql_lot
    {% else %}
    nbsql_number % {{ period }} as nbsql_lot
    {% endif %}
from (
    select
        {% for column in columns %}
        source.{{ dialect.identifier(column.name) }},
        {% endfor %}
        {% if not numbered %}{{ say("row_number") }} as {% endif %}nbsql_number
    from {{ source }} as source
) as source
