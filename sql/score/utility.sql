-- What it is worth to predict a class for a row, by the decision rule.
{% from "score/macros.sql" import utility_at_threshold with context %}
select
    posterior.*,
    {% if rule.threshold is not none %}
    case when class_key = {{ rule.positive }} then {{ utility_at_threshold("probability") }} else probability end as utility
    {% elif rule.costs %}
    -- Minus the expected cost. A class that has no costs is never chosen.
    case class_key
        {% for class in classes %}
        when {{ class.key }} then -sum(probability * {{ case_of("class_key", costs[class.key]) }}) over (partition by nbsql_row)
        {% endfor %}
        else -2
    end as utility
    {% else %}
    probability as utility
    {% endif %}
from {{ ref("score/posterior") }} as posterior
