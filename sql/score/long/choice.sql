-- A row's posterior for a class, and whether the decision rule chooses it. The class with the most
-- merit wins, and of several the one that sorts first.
{% from "macros.sql" import tie with context %}
{% from "score/merit.sql" import merit with context %}
with merits as (
    select
        posterior.*,
        {% if rule.costs and rule.threshold is none %}
        case class_key
            {% for class in classes %}
            {% set cost %}case class_key{% for truth in classes %} when {{ truth.key }} then {{ costs[truth.key, class.key] }}{% endfor %} end{% endset %}
            when {{ class.key }} then -sum(probability * {{ cost }}) over (partition by nbsql_row)
            {% endfor %}
            else -2
        end as merit
        {% elif rule.threshold is not none %}
        case when class_key = {{ rule.positive }} then {{ merit("probability") }} else probability end as merit
        {% else %}
        probability as merit
        {% endif %}
    from {{ ref("score/long/posterior") }} as posterior
),

contenders as (
    select
        merits.*,
        case when merit >= max(merit) over (partition by nbsql_row) - {{ tie() }} then class_number end as contender
    from merits
)

select
    contenders.*,
    case when class_number = min(contender) over (partition by nbsql_row) then 1 else 0 end as chosen
from contenders
