-- A slice of a number's values in one class: its rows, and the lowest and highest value among them.
select feature, slice, nbsql_class, sum(n), min(value), max(value)
from {{ ref("search/slices") }} as slices
group by feature, slice, nbsql_class
