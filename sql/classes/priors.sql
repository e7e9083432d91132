-- A class and its prior, numbered in the order that labels sort.
--     P(class) = (n + prior_alpha) / (all rows + prior_alpha × classes)
{% from "macros.sql" import log with context %}
with classes as (
    select
        class_key,
        min(value) as class,
        sum(n) as n,
        {% if spec.priors == "uniform" %}
        {{ 1.0 }} as numerator
        {% elif spec.priors %}
        case class_key
            {% for key, probability in spec.priors.items() %}
            when {{ key }} then {{ probability }}
            {% endfor %}
            else 0
        end as numerator
        {% else %}
        sum(n) + {{ smoothing.prior_alpha }} as numerator
        {% endif %}
    from {{ ref("counts") }} as counts
    where kind = 'class'
    group by class_key
),

fractions as (
    select classes.*, sum(numerator) over () as denominator from classes
)

select
    class_key,
    class,
    {% set numeric = spec.label_type in ("integer", "float") %}
    row_number() over (order by {{ cast("class", "float") if numeric else render("binary", "class") }}) as class_number,
    n,
    numerator,
    denominator,
    numerator / denominator as probability,
    {{ log("numerator / denominator") }} as log_probability
from fractions
