-- A class: P(class) = (n + prior_alpha) / (all rows + prior_alpha × classes), unless priors are given.
{% set sort_key = cast("class", "float") if spec.label_type in ("integer", "float") else render("binary", "class") %}
with classes as (
    select
        class_key, min(value) as class, sum(n) as n,
        {% if spec.priors %}
        {{ 1.0 if spec.priors == "uniform" else case_of("class_key", spec.priors, 0) }} as numerator
        {% else %}
        sum(n) + {{ smoothing.prior_alpha }} as numerator
        {% endif %}
    from {{ ref("counts") }} as counts
    where kind = 'class'
    group by class_key
),

fractions as (select classes.*, sum(numerator) over () as denominator from classes)

select
    fractions.*, row_number() over (order by {{ sort_key }}) as class_number,
    numerator / denominator as probability, {{ log("numerator / denominator") }} as log_probability
from fractions
