-- {{ sql(about) }}
with {{ constants("listed", columns, rows) }}

select
    {% for column in columns %}
    {{ render("binary", column) if column in texts else cast(column, "float") }} as {{ column }}{{ comma(loop) }}
    {% endfor %}
from listed
{% if empty %}
where 1 = 0
{% endif %}
