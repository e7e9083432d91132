-- The row, and P(class | row) for each class, as in score/posterior.
{% set best = greatest(aliases(classes, "score")) %}
{# A term that needs no test is null only if a file was rewritten after it was checked. #}
{% set changed = render("fail", dialect.literal("nbsql: the rows changed while they were scored; try again")) if wide.terms | selectattr("always_found") | list %}
{% set for_extras = aliases(classes, "score") + (wide.inputs if extras.reasons else []) %}
with best as (
    select {{ sql("coalesce(%s, %s)" % (best, changed)) if changed else best }} as nbsql_best, scores.*
    from {{ ref("fast/wide/scores") }} as scores {{ render("optimization_fence") }}
),

shares as (
    select
        {{ leading(carried) }}
        {% if extras.steps %}
        {{ leading(for_extras) }}
        {% endif %}
        {% if flagged %}
        case when nbsql_best < {{ impossible }} then 1 else 0 end as nbsql_impossible,
        case when {% call(class) added(classes) %}case when {{ class.alias("score") }} = {{ class.log_prior }} then 0 else 1 end{% endcall %} = 0 then 1 else 0 end as nbsql_blank,
        {% endif %}
        {% for class in classes %}
        {% set share = exp(class.alias("score") ~ " - nbsql_best") %}
        {% if can_rule_out %}
        case when nbsql_best < {{ impossible }} then {{ exp(dialect.literal(class.log_prior)) }} else {{ share }} end
        {%- else %}
        {{ share }}
        {%- endif %} as {{ class.alias("share") }}{{ comma(loop) }}
        {% endfor %}
    from best {{ render("optimization_fence") }}
),

totals as (
    select {{ added(aliases(classes, "share")) }} as nbsql_total, shares.* from shares {{ render("optimization_fence") }}
)

select
    {{ leading(passed_on) }}
    {% if extras.steps %}
    {{ leading(for_extras) }}
    {% endif %}
    {% for class in classes %}
    {{ class.alias("share") }} / nbsql_total as {{ class.alias("p") }},
    {% endfor %}
    {# The best class's share is exp(0), unless the priors stand in. #}
    {{ greatest(aliases(classes, "share")) if can_rule_out else 1.0 }} / nbsql_total as nbsql_highest
from totals
