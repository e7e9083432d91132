select numbers.*, coalesce(nbsql_width, 1) as nbsql_width
from {{ ref("standalone/parts/numbers") }} as numbers left join {{ ref("standalone/parts/first_widths") }} as widths using (feature)
