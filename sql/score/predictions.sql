-- What predict gives: the input's columns, then the results under their public names.
select
    {% for name, expression in outputs %}
    {{ expression }}{% if name is not none %} as {{ dialect.identifier(name) }}{% endif %}{% if not loop.last %},{% endif %}

    {% endfor %}
from {{ ref("score/scored") }} as scored
{% if sorted %}
order by nbsql_row
{% endif %}
