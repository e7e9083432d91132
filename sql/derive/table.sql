-- A row of the source, with its derived inputs as columns.
select
    {{ listing(outputs) }}
from {{ ref("read/derived") }} as derived
{% if sorted %}
order by nbsql_row
{% endif %}
