-- The row, and what each of its values is looked up by.
{% from "fast/wide/macros.sql" import bin, level_key, position, shared_keys with context %}
select
    {% if wide.sharing_keys %}
    {{ shared_keys(wide.sharing_keys) }} as nbsql_keys,
    {% endif %}
    {% for lookup in wide.lookups if lookup.field and lookup not in wide.sharing_keys %}
    {% if lookup.feature.kind == "histogram" %}
    {{ bin(lookup.field.value, lookup.cuts) }} as {{ lookup.key }},
    {% else %}
    {{ level_key(lookup) if lookup.joined else position(lookup) }} as {{ lookup.key }},
    {% endif %}
    {% endfor %}
    {% for member in wide.family.values() %}
    {% if member.joined %}
    {{ case_of(level_key(member), member.level_numbers, 0) }} as {{ member.key }},
    {% else %}
    coalesce({{ render("at", dialect.literal(member.level_numbers.values() | list), position(member)) }}, 0) as {{ member.key }},
    {% endif %}
    {% endfor %}
    each_row.*
from {{ ref("read/rows") }} as each_row {{ render("optimization_fence") }}
