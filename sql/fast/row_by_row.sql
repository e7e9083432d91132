-- Each row is scored by itself, so a filter on the table's columns comes first and can use an index.
select {{ leading(kept) }} nbsql_scores.*
from {{ table }} as nbsql_source
{{ render("lateral", scores) }} as nbsql_scores
