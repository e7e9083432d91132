-- A row's posterior for a class, and whether the decision rule chooses it. The class with the most
-- utility wins, and of several the one that sorts first.
{% from "macros.sql" import tie with context %}
{% from "score/merit.sql" import utility with context %}
with utilities as (
    select
        posterior.*,
        {% if rule.costs and rule.threshold is none %}
        case class_key
            {% for class in classes %}
            {% set cost %}case class_key{% for truth in classes %} when {{ truth.key }} then {{ costs[truth.key, class.key] }}{% endfor %} end{% endset %}
            when {{ class.key }} then -sum(probability * {{ cost }}) over (partition by nbsql_row)
            {% endfor %}
            else -2
        end as utility
        {% elif rule.threshold is not none %}
        case when class_key = {{ rule.positive }} then {{ utility("probability") }} else probability end as utility
        {% else %}
        probability as utility
        {% endif %}
    from {{ ref("score/posterior") }} as posterior
),

contenders as (
    select
        utilities.*,
        case when utility >= max(utility) over (partition by nbsql_row) - {{ tie() }} then class_number end as contender
    from utilities
)

select
    contenders.*,
    case when class_number = min(contender) over (partition by nbsql_row) then 1 else 0 end as chosen
from contenders
