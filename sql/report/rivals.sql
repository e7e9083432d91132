-- As score/rivals, for one row and two classes that are given.
{% for key in keys %}
select {{ row }} as nbsql_row, {{ key }} as class_key, {{ loop.index }} as side
{{ union_all(loop) }}
{% endfor %}
