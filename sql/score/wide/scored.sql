-- The row, with its prediction: the class with the most utility, as in score/choice.
{% from "macros.sql" import tie with context %}
{% from "score/merit.sql" import utility with context %}
{% set ruled = rule.costs or rule.threshold is not none %}
{% set utilities = per_class("nbsql_merit" if ruled else "nbsql_p") %}
with {% if ruled %}utilities as (
    select
        {% for class in classes %}
        {% set probability %}nbsql_p_{{ class.number }}{% endset %}
        {% if rule.threshold is none %}
        -{% call(truth) added(classes) %}nbsql_p_{{ truth.number }} * {{ costs[truth.key, class.key] }}{% endcall %}
        {%- elif class.key == rule.positive %}
        {{ utility(probability) }}
        {%- else %}
        {{ probability }}
        {%- endif %} as nbsql_merit_{{ class.number }},
        {% endfor %}
        posterior.*
    from {{ ref("score/wide/posterior") }} as posterior
),

{% endif %}bars as (
    select {{ greatest(utilities) if ruled else sql("nbsql_most") }} - {{ tie() }} as nbsql_bar, earlier.*
    from {{ sql("utilities") if ruled else ref("score/wide/posterior") }} as earlier
    {{ render("optimization_fence") }}
)

{% set chosen %}case
        {% for class in classes %}
        when {{ utilities[loop.index0] }} >= nbsql_bar then {{ class.number if coded else class.label }}
        {% endfor %}
    end{% endset %}
select
    {{ render("coded", dialect.literal(classes | map(attribute="label") | list), chosen) if coded else chosen }} as nbsql_prediction,
    {% if ruled %}
    case
        {% for class in classes %}
        when {{ utilities[loop.index0] }} >= nbsql_bar then nbsql_p_{{ class.number }}
        {% endfor %}
    end as nbsql_probability,
    {% else %}
    nbsql_most as nbsql_probability,
    {% endif %}
    bars.*
from bars
