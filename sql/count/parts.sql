-- Everything that one pass over the source learns: each kind's counts, in the stored columns.
-- Spellings of one level are still apart, and so are folds. count/merge adds them up.
{% set blanks = {"parent_1": "", "parent_2": "", "value_key": "", "value": none, "mean": none, "m2": none} %}
{% macro filled(column, counted) -%}
{{ cast("counts." + column if column in counted else dialect.literal(blanks[column]), "float" if column in ("mean", "m2") else "text") }} as {{ sql(column) }}
{%- endmacro %}
select
    'class' as kind,
    {{ spec.target }} as feature,
    {{ filled("parent_1", []) }},
    {{ filled("parent_2", []) }},
    labels.class_key as value_key,
    labels.class as value,
    labels.class_key,
    {{ cast("counts.tally", "integer") }} as tally,
    {{ cast("counts.n", "float") }} as n,
    {{ filled("mean", []) }},
    {{ filled("m2", []) }},
    {{ sql("counts.nbsql_fold") if folded else 0 }} as fold
from {{ ref("classes/counts") }} as counts
left join {{ ref("classes/labels") }} as labels on labels.nbsql_class = counts.nbsql_class
{% for kind in kinds %}

union all

select
    {{ kind.name }},
    counts.feature,
    {% for column in ["parent_1", "parent_2", "value_key", "value"] %}
    {{ filled(column, kind.counted) }},
    {% endfor %}
    labels.class_key,
    {{ cast("counts.tally", "integer") }},
    {{ cast("counts.n", "float") }},
    {{ filled("mean", kind.counted) }},
    {{ filled("m2", kind.counted) }},
    {{ sql("counts.nbsql_fold") if folded else 0 }}
from {{ ref(kind.name + "/counts") }} as counts
join {{ ref("classes/labels") }} as labels on labels.nbsql_class = counts.nbsql_class
{% endfor %}
{% if watched %}

union all

-- Having no class, faults never reach the model.
select 'fault', feature, '', '', fault, null, null, tally, null, null, null, 0
from {{ ref("read/faults") }} as faults
{% endif %}
