-- A row of a related table, with its numbers parsed.
{% from "derive/macros.sql" import moments with context %}
select
    {% for field in join.fields.values() %}
    {{ listing(field.cell_columns) }},
    {% endfor %}
    {% for moment in join.dates %}
    {{ moment }},
    {% endfor %}
    {% if join.cutoff %}
    {{ join.side.moment(join.link.at) }} as nbsql_moment,
    {% endif %}
    {% for key in join.its_keys %}
    {{ key }} as {{ join.keys[loop.index0] }}{{ comma(loop) }}
    {% endfor %}
from {{ moments(join.side) }} as {{ join.side.alias }}
{% if join.fields.values() | selectattr("written") | list %}{{ render("optimization_fence") }}{% endif %}
