-- A slice of a number's range in a class, and the rows that the class's Gaussian puts there.
-- Slices are a fifth of the column's standard deviation wide, and the outer two have no end.
--     share below z = 1 / (1 + exp(−1.5976 z − 0.070566 z³)), which is right to 0.0002
with edges (edge) as ({{ values(range(-20, 22) | batch(1)) }}),

deviations as (
    select
        gaussians.feature,
        class_key,
        n,
        edge,
        (pooled.mean - gaussians.mean + edge * sqrt(pooled.variance) / 5) / sqrt(gaussians.variance) as z
    from {{ ref("gaussian/likelihoods") }} as gaussians
    join {{ ref("gaussian/columns") }} as pooled on pooled.feature = gaussians.feature
    cross join edges
    where gaussians.variance > 0
),

cumulated as (
    select
        feature,
        class_key,
        edge,
        n * case
            when edge = 21 or z > 6 then 1
            when z < -6 then 0
            else 1 / (1 + exp(-{{ 1.5976 }} * z - {{ 0.070566 }} * z * z * z))
        end as below
    from deviations
)

select
    feature,
    '' as parent_1,
    '' as parent_2,
    edge as value_key,
    class_key,
    1 as tally,
    below - coalesce(lag(below) over (partition by feature, class_key order by edge), 0) as n
from cumulated
