-- The row, and the number of the class that is predicted for it.
{% from "fast/wide/macros.sql" import of_chosen, ruled with context %}
select {{ of_chosen(classes | map(attribute="number") | list) }} as nbsql_chosen, posterior.*
from {{ ref("fast/wide/utility" if ruled else "fast/wide/posterior") }} as posterior {{ render("optimization_fence") }}
