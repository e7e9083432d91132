-- The class that a row's reasons are for, as 1, and the likeliest other, as 2.
select nbsql_row, class_key, side
from (
    select nbsql_row, unnest(sides) as class_number, unnest([1, 2]) as side from {{ ref("fast/matrix/results") }} as results
) as sides
join {{ ref("classes/priors") }} as priors using (class_number)
