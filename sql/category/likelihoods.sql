-- A feature's level in a class, for every pair: GROUP BY makes no row for a count of 0.
--     P(level | class) = (n + alpha) / (the class's rows with a value + alpha × levels)
{% set alpha = by_feature("levels.feature", "alpha") %}
with counts as (select * from {{ ref("counts") }} as counts where kind = 'category'),

totals as (select feature, class_key, sum(n) as n from counts group by feature, class_key),

levels as (
    select feature, value_key, min(value) as value, count(*) over (partition by feature) as levels
    from counts
    group by feature, value_key
),

fractions as (
    select
        levels.*, priors.class_key, priors.class, coalesce(counts.n, 0) as n,
        coalesce(counts.n, 0) + {{ alpha }} as numerator,
        coalesce(totals.n, 0) + {{ alpha }} * levels.levels as denominator
    from levels
    cross join {{ ref("classes/priors") }} as priors
    left join totals on totals.feature = levels.feature and totals.class_key = priors.class_key
    left join counts
        on counts.feature = levels.feature and counts.value_key = levels.value_key and counts.class_key = priors.class_key
),

-- With alpha 0, a class that never had a value gives 0 / 0. Its limit is even over the levels.
probabilities as (
    select fractions.*, coalesce(numerator / nullif(denominator, 0), {{ 1.0 }} / levels) as probability from fractions
)

select probabilities.*, {{ log("probability") }} as log_probability from probabilities
