-- The table's columns, then the results.
select
    {% for column in own %}
    {{ column }},
    {% endfor %}
    {% for name, expression in outputs %}
    {{ expression }} as {{ dialect.identifier(name) }}{% if not loop.last %},{% endif %}

    {% endfor %}
{% if packs %}
from {{ ref("score/scored") }} as scored
{% else %}
from {{ table }} as nbsql_table
left join {{ ref("score/scored") }} as scored on scored.nbsql_source = {{ fingerprint }}
{% endif %}
