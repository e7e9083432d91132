-- One feature of one new row, and the key of its value. A spelling that training had needs no normalising.
select nbsql_row, feature, case when value_key is null then nbsql_key(value) else value_key end as match_key
from {{ ref("standalone/parts/categories") }} as observations
left join (select distinct feature, value, value_key from {{ ref("counts") }} as counts where kind = 'category') as known using (feature, value)
