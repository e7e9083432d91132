-- Stands in for wide/keys: the row, and the number that each category has in folds/weights.
{% from "fast/wide/macros.sql" import position with context %}
select
    {% for lookup in wide.lookups %}
    ({{ first_items[lookup.feature.name] }} + coalesce({{ position(lookup) }}, 0)) * {{ fold_count }} + nbsql_fold as {{ lookup.key }},
    {% endfor %}
    each_row.*
from {{ ref("read/rows") }} as each_row
