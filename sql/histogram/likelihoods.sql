-- A bin of a number in a class, for every pair. It is smoothed as a level is, with alpha in rows.
--     P(bin | class) = (n + alpha) / (the class's rows with a value + alpha × bins)
with pairs as (
    select bins.*, priors.class_key, priors.class, coalesce(binned.n, 0) as n, coalesce(binned.tally, 0) as tally
    from {{ ref("histogram/bins") }} as bins
    cross join {{ ref("classes/priors") }} as priors
    left join {{ ref("histogram/binned") }} as binned
        on binned.feature = bins.feature and binned.bin = bins.bin and binned.class_key = priors.class_key
),

smoothed as (
    select
        pairs.*,
        n + {{ smoothing.alpha }} / {{ greatest([dialect.literal(1.0), "sum(tally) over (partition by feature) / sum(n) over (partition by feature)"]) }} as numerator
    from pairs
),

fractions as (
    select
        smoothed.*,
        sum(numerator) over (partition by feature, class_key) as denominator,
        count(*) over (partition by feature, class_key) as bins
    from smoothed
),

-- With alpha 0, a class that never had a value gives 0 / 0. Its limit is even over the bins.
probabilities as (
    select fractions.*, coalesce(numerator / nullif(denominator, 0), {{ 1.0 }} / bins) as probability
    from fractions
)

select probabilities.*, {{ log("probability") }} as log_probability from probabilities
