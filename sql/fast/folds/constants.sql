-- A fold, with its model's priors and Gaussians as columns. A class that the model lacks is ruled
-- out, and a number that is constant in it gives no evidence.
with numbers as (
    {% for item in ["mean", "log_norm", "steepness"] %}
    select fold, copies.feature, {{ item }} as item, class_key, {{ sql(item) }} as number
    from {{ ref("gaussian/weights") }} as weights
    join {{ ref("fast/folds/copies") }} as copies on copies.name = weights.feature
    union all
    {% endfor %}
    {% for fold, select in priors.items() %}
    select {{ fold }}, {{ spec.target }}, '', class_key, log_probability from ({{ select }}) as priors
    {{ union_all(loop) }}
    {% endfor %}
)

select
    {% for column, (feature, item, key) in columns.items() %}
    coalesce(max(case when feature = {{ feature }} and item = {{ item }} and class_key = {{ key }} then number end), {% if item %}0{% else %}-{{ render("infinity") }}{% endif %}) as {{ column }},
    {% endfor %}
    fold as nbsql_fold
from numbers
group by fold
