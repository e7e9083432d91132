-- The row, each class's utility as in score/utility, and the highest of those.
{% from "score/macros.sql" import utility_at_threshold with context %}
with utilities as (
    select
        {% for class in classes %}
        {% if rule.threshold is none %}
        -{% call(truth) added(classes) %}{{ truth.alias("p") }} * {{ costs[class.key][truth.key] }}{% endcall %}
        {%- else %}
        {{ utility_at_threshold(class.alias("p")) if class.key == rule.positive else class.alias("p") }}
        {%- endif %} as {{ class.alias("utility") }},
        {% endfor %}
        posterior.*
    from {{ ref("fast/wide/posterior") }} as posterior
)

select {{ greatest(aliases(classes, "utility")) }} as nbsql_highest_utility, utilities.*
from utilities {{ render("optimization_fence") }}
