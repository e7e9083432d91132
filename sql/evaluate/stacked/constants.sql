-- A fold, with its model's priors and Gaussians as columns. A class that the model lacks is ruled
-- out, and a number that is constant in it gives no evidence.
with numbers as (
    select fold, copies.feature, item, class_key, number
    from {{ ref("gaussian/constants") }} as constants
    join {{ ref("evaluate/stacked/copies") }} as copies on copies.name = constants.feature
    {% for fold, select in priors.items() %}

    union all

    select {{ fold }}, {{ spec.target }}, '', class_key, log_probability from ({{ select }}) as priors
    {% endfor %}
)

select
    {% for column, (feature, item, key) in columns.items() %}
    coalesce(max(case when feature = {{ feature }} and item = {{ item }} and class_key = {{ key }} then number end), {% if item %}0{% else %}-{{ render("infinity") }}{% endif %}) as {{ column }},
    {% endfor %}
    fold as nbsql_fold
from numbers
group by fold
