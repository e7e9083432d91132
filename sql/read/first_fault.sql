-- The first row with the given fault in the given column, to name it in an error.
select nbsql_row, nbsql_text
from {{ ref("read/rows") }} as each_row
where {{ fields[column].alias("fault") }} = {{ wanted }}
order by nbsql_row
limit 1
