-- A number's mean and variance over all classes, and the part of that variance within classes.
with counts as (
    select feature, n, mean, m2, min(mean) over (partition by feature) as anchor
    from {{ ref("gaussian/moments") }} as moments
),

centres as (
    select feature, min(anchor) + sum(n * (mean - anchor)) / sum(n) as centre
    from counts
    group by feature
)

select
    counts.feature,
    min(centre) as mean,
    sum(m2 + n * (mean - centre) * (mean - centre)) / sum(n) as variance,
    sum(m2) / sum(n) as variance_within
from counts
join centres on centres.feature = counts.feature
group by counts.feature
