-- How much two things tell of each other, in nats over all rows, less what chance alone would give.
-- For a plain category they are its level and the class. For a feature with a parent they are its
-- level and the parent's, within each class.
--     Σ n × ln(n × all / (its level's rows × the other's rows))  −  degrees of freedom / 2
with joint as (
    select feature, '' as stratum, value_key as own, class_key as other, n * {{ scale }} as n
    from {{ ref("counts") }} as counts
    where kind = 'category'

    union all

    select feature, class_key, value_key, parent_1, n * {{ scale }}
    from {{ ref("counts") }} as counts
    where kind = 'dependent' and parent_1 <> ''
),

parts as (
    select
        joint.*,
        n * ln(
            n * sum(n) over (partition by feature, stratum)
            / (sum(n) over (partition by feature, stratum, own) * sum(n) over (partition by feature, stratum, other))
        ) as part
    from joint
)

select
    feature,
    sum(part) - count(distinct stratum) * (count(distinct own) - 1) * (count(distinct other) - 1) / {{ 2.0 }} as information
from parts
group by feature
