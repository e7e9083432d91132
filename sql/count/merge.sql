-- One row of the stored counts: the sum of its parts. Training, updating, forgetting (with negative
-- parts), merging models and leaving a fold out are all this one query.
with parts as (
    select * from {{ ref("histogram/coarsened" if coarse_histograms else "count/parts") }} as parts where class_key is not null
),

{% if has_moments %}
--     mean = Σ n × mean / Σ n
--     m2   = Σ (m2 + n × (part's mean − mean)²), the sum of squared deviations
-- Offsets from one of the parts' own means are small, so no digits are lost near a large mean.
anchors as (
    select feature, value_key, class_key, min(mean) as anchor
    from parts
    where mean is not null
    group by feature, value_key, class_key
),

centres as (
    select feature, value_key, class_key, min(anchor) + sum(n * (mean - anchor)) / nullif(sum(n), 0) as centre
    from parts
    join anchors using (feature, value_key, class_key)
    where mean is not null
    group by feature, value_key, class_key
),

{% endif %}
sums as (
    select
        kind, feature, parent_1, parent_2, value_key, class_key, {{ cast("sum(tally)", "integer") }} as tally,
        {# Weights that cancel leave rounding behind. #}
        case when sum(n) > {{ 1e-12 }} * sum(abs(n)) then sum(n) else 0 end as n,
    {% if has_moments %}
        min(centre) as mean, sum(m2 + n * (mean - centre) * (mean - centre)) as m2
    from parts
    left join centres using (feature, value_key, class_key)
    {% else %}
        min(mean) as mean, min(m2) as m2
    from parts
    {% endif %}
    group by kind, feature, parent_1, parent_2, value_key, class_key
),

-- A level is shown in its commonest spelling.
spellings as (
    select
        feature, value_key, value,
        row_number() over (partition by feature, value_key order by sum(tally) desc, {{ render("binary", "value") }}) as ordinal
    from parts
    where value is not null
    group by feature, value_key, value
)

select kind, sums.feature, parent_1, parent_2, sums.value_key, coalesce(value, sums.value_key) as value, class_key, tally, n, mean, m2
from sums
left join spellings on spellings.feature = sums.feature and spellings.value_key = sums.value_key and ordinal = 1
where tally <> 0
