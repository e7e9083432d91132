-- The row, and for each class ln P(class) + Σ ln P(value | class). Each kind adds its sums in turn.
{% from "macros.sql" import carried_on with context %}
{% set chain = namespace(last=ref("read/rows")) %}
{% for kind in kinds %}
{% set chain.last = ref(kind.name + "/wide", earlier=chain.last) %}
{% endfor %}
with evidence as (
    select
        {{ carried_on() }}
        {% for class in classes %}
        {%+ call(kind) added(kinds) %}nbsql_{{ sql(kind.name) }}_{{ class.number }}{% endcall %} as nbsql_evidence_{{ class.number }}{% if not loop.last %},{% endif %}

        {% endfor %}
    from {{ chain.last }} as earlier
    {{ render("optimization_fence") }}
)

select
    {{ carried_on() }}
    {% for class in classes %}
    {{ class.log_prior }} + nbsql_evidence_{{ class.number }} as nbsql_score_{{ class.number }},
    {% endfor %}
    {% if can_be_blank %}
    case when {%+ call(class) added(classes) %}abs(nbsql_evidence_{{ class.number }}){% endcall %} = 0 then 1 else 0 end as nbsql_blank
    {% else %}
    0 as nbsql_blank
    {% endif %}
from evidence
