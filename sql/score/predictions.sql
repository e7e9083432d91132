-- What predict gives: the input's columns, then the results under their public names.
select
    {{ listing(outputs) }}
from {{ ref("score/scored") }} as scored
{% if sorted %}
order by nbsql_row
{% endif %}
