-- {{ sql(about) }}
with listed ({{ columns }}) as (
    values
    {% for row in rows %}
        ({{ row }}){% if not loop.last %},{% endif %}

    {% endfor %}
)

select
    {% for column in columns %}
    {{ render("binary", column) if column in texts else cast(column, "float") }} as {{ column }}{% if not loop.last %},{% endif %}

    {% endfor %}
from listed
{% if empty %}
where 1 = 0
{% endif %}
