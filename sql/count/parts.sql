-- Everything that one pass over the source learns: each kind's counts, in the stored columns.
-- Spellings of one level are still apart, and so are folds. count/merge adds them up. Folds are
-- scored next, so they also keep each value just as it is written.
{% set blanks = {"parent_1": "", "parent_2": "", "value_key": "", "value": none, "written": none, "mean": none, "m2": none} %}
{% macro part(kind, feature, counted) %}
    select
        {{ cast(dialect.literal(kind), "text") }} as kind,
        {{ cast(feature, "text") }} as feature,
        {% for column, blank in blanks.items() %}
        {{ cast(column if column in counted else dialect.literal(blank), "float" if column in ("mean", "m2") else "text") }} as {{ sql(column) }},
        {% endfor %}
        {{ cast("tally", "integer") }} as tally,
        {{ cast("n", "float") }} as n,
        {{ groups }}
{%- endmacro %}
with by_label as (
{{ part("class", dialect.literal(spec.target), []) }}
    from {{ ref("classes/counts") }} as counts
    {% for kind in kinds %}

    union all

{{ part(kind.name, "feature", kind.counted) }}
    from {{ ref(kind.name + "/counts") }} as counts
    {% endfor %}
)

select
    kind,
    feature,
    parent_1,
    parent_2,
    case when kind = 'class' then class_key else value_key end as value_key,
    case when kind = 'class' then class else value end as value,
    class_key,
    tally,
    n,
    mean,
    m2,
    {{ sql("written") if folded else cast("null", "text") }} as written,
    {{ sql("nbsql_fold") if folded else 0 }} as fold
from by_label
{% if strata %}
join {{ strata }} as strata on strata.nbsql_stratum = by_label.nbsql_stratum
{% endif %}
left join {{ ref("classes/labels") }} as labels on labels.nbsql_class = {{ sql("strata" if strata else "by_label") }}.nbsql_class
where kind = 'class' or class_key is not null
{% if watched %}

union all

-- Having no class, faults never reach the model.
select 'fault', feature, '', '', fault, null, null, tally, null, null, null, null, 0
from {{ ref("read/faults") }} as faults
{% endif %}
