-- A scored row, with the probability of its true class, and its likeliest class whatever the rule.
with highest as (
    select
        scored.*,
        {{ greatest(probabilities) }} as p_top,
        case truth
            {% for class in classes %}
            when {{ class.number }} then p_{{ class.number }}
            {% endfor %}
            else 0
        end as p_truth
    from {{ ref("evaluate/scored") }} as scored
    {{ render("optimization_fence") }}
)

select
    highest.*,
    case p_top
        {% for class in classes %}
        when p_{{ class.number }} then {{ class.number }}
        {% endfor %}
    end as likeliest
from highest
