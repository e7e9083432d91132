-- The row, with its prediction: the class with the most merit, as in score/long/choice.
{% from "macros.sql" import tie with context %}
{% from "score/merit.sql" import merit with context %}
with merits as (
    select
        {% for class in classes %}
        {% set probability %}nbsql_p_{{ class.number }}{% endset %}
        {% if rule.costs and rule.threshold is none %}
        -{% call(truth) added(classes) %}nbsql_p_{{ truth.number }} * {{ costs[truth.key, class.key] }}{% endcall %}
        {%- elif rule.threshold is not none and class.key == rule.positive %}
        {{ merit(probability) }}
        {%- else %}
        {{ probability }}
        {%- endif %} as nbsql_merit_{{ class.number }},
        {% endfor %}
        posterior.*
    from {{ ref("score/wide/posterior") }} as posterior
),

bars as (
    select {{ greatest(per_class("nbsql_merit")) }} - {{ tie() }} as nbsql_bar, merits.*
    from merits
    {{ say("fence") }}
)

select
    case
        {% for class in classes %}
        when nbsql_merit_{{ class.number }} >= nbsql_bar then {{ class.label }}
        {% endfor %}
    end as nbsql_prediction,
    case
        {% for class in classes %}
        when nbsql_merit_{{ class.number }} >= nbsql_bar then nbsql_p_{{ class.number }}
        {% endfor %}
    end as nbsql_probability,
    bars.*
from bars
