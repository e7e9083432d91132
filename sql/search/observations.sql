-- A level or a term that one row of the sample has, and how many times.
{% if features.words %}
select nbsql_row, feature, term as value_key, sum(times) as times
from {{ ref("words/observations") }} as observations
group by nbsql_row, feature, term
{% else %}
select nbsql_row, feature, match_key as value_key, 1 as times from {{ ref("category/observations") }} as observations
{% endif %}
