-- The row, and P(class | row) for each class: the softmax, as in score/posterior.
{% from "macros.sql" import carried_on, exp, impossible with context %}
with peaks as (
    {% set scores = per_class("nbsql_score") %}
    {% if familiar or complete %}
    {# Only a row that came after the rows were checked lacks a score. The first class may still have one. #}
    {% set last %}coalesce({{ scores[-1] }}, {{ render("fail", dialect.literal("nbsql: the rows changed while they were scored; try again")) }}){% endset %}
    {% set scores = scores[:-1] + [last] %}
    {% endif %}
    select {{ greatest(scores) }} as nbsql_best, scores.*
    from {{ ref("score/wide/scores") }} as scores
    {{ render("optimization_fence") }}
),

shares as (
    select
        {{ carried_on() }}
        {% for class in classes %}
        {% set power %}nbsql_score_{{ class.number }} - nbsql_best{% endset %}
        {% if can_rule_out %}
        case when nbsql_best < {{ impossible() }} then {{ exp(dialect.literal(class.log_prior)) }} else {{ exp(power) }} end
        {%- else %}
        {{ exp(power) }}
        {%- endif %} as nbsql_share_{{ class.number }},
        {% endfor %}
        case when nbsql_best < {{ impossible() }} then 1 else 0 end as nbsql_impossible,
        nbsql_blank
    from peaks
    {{ render("optimization_fence") }}
),

totals as (
    select {%+ call(class) added(classes) %}nbsql_share_{{ class.number }}{% endcall %} as nbsql_total, shares.*
    from shares
    {{ render("optimization_fence") }}
)

select
    {{ carried_on() }}
    {% for class in classes %}
    nbsql_share_{{ class.number }} / nbsql_total as nbsql_p_{{ class.number }},
    {% endfor %}
    {# The best class's share is exp(0), unless the priors stand in. #}
    {{ greatest(per_class("nbsql_share")) if can_rule_out else 1.0 }} / nbsql_total as nbsql_most,
    nbsql_impossible,
    nbsql_blank
from totals
