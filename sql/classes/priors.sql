-- A class: P(class) = (n + prior_alpha) / (all rows + prior_alpha × classes), unless priors are given.
{% from "classes/macros.sql" import given_prior, sort_key with context %}
with classes as (
    select class_key, min(value) as class, sum(n) as n from {{ ref("counts") }} as counts where kind = 'class' group by class_key
),

numerators as (
    select classes.*, {% if spec.priors %}{{ given_prior() }}{% else %}n + {{ smoothing.prior_alpha }}{% endif %} as numerator from classes
),

fractions as (select numerators.*, sum(numerator) over () as denominator from numerators)

select
    fractions.*, numerator / denominator as probability, {{ log("numerator / denominator") }} as log_probability,
    row_number() over (order by {{ sort_key() }}) as class_number
from fractions
