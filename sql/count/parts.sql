-- Everything that one pass over the source learns: each kind's counts, in the stored columns.
{% macro column(name, family, kind, blank=none) %}{{ cast(name if name in kind.counted else dialect.literal(blank), family) }} as {{ sql(name) }}{% endmacro %}
{% macro part(kind, feature) %}
    select
        {{ cast(dialect.literal(kind.name), "text") }} as kind, {{ cast(feature, "text") }} as feature, {{ column("parent_1", "text", kind, "") }}, {{ column("parent_2", "text", kind, "") }},
        {{ column("value_key", "text", kind, "") }}, {{ column("value", "text", kind) }}, {{ column("mean", "float", kind) }}, {{ column("m2", "float", kind) }},
        {{ cast("tally", "integer") }} as tally, {{ cast("n", "float") }} as n, {{ groups }}
{%- endmacro %}
with parts as (
{{ part({"name": "class", "counted": ()}, dialect.literal(spec.target)) }}
    from {{ ref("classes/counts") }} as counts
    {% for kind in kinds %}
    union all
{{ part(kind, "feature") }}
    from {{ ref(kind.name + "/counts") }} as counts
    {% endfor %}
)

select
    kind, feature, parent_1, parent_2, case when kind = 'class' then class_key else value_key end as value_key,
    case when kind = 'class' then class else value end as value, class_key, tally, n, mean, m2, {{ fold }} as fold
from parts
left join {{ ref("classes/labels") }} as labels on labels.nbsql_class = parts.nbsql_class
where kind = 'class' or class_key is not null
{% if watched %}
union all
-- Having no class, faults never reach the model.
select 'fault', feature, '', '', fault, null, null, tally, null, null, null, 0 from {{ ref("read/faults") }} as faults
{% endif %}
