-- A row of the table, with the model's columns under their own names.
{% if packs %}
select
    {{ render("pack", "nbsql_table") }} as nbsql_source,
{% else %}
-- Rows that hold the same values are scored once, and found again by a fingerprint of those.
select
    {{ fingerprint }} as nbsql_source,
{% endif %}
    {% for name, value in values.items() %}
    {{ value if packs else sql("min(" ~ value ~ ")") }} as {{ dialect.identifier(name) }}{% if not loop.last %},{% endif %}

    {% endfor %}
from {{ table }} as nbsql_table
{% if not packs %}
group by 1
{% endif %}
