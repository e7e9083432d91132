-- A bucket of a feature's values: in training, or in new rows, with the value there that gained most.
-- Unseen values have the bucket ''. Were a training row left out, it would be unseen if it alone had
-- its level, so such levels say how many to expect (Good and Turing).
{% set buckets = ref("diagnostics/shift/buckets") %}
with counts as (
    {% for kind in kinds %}
    select feature, value_key, {{ sql("value_key" if kind.regroups else "value") }} as value, n from {{ ref(kind.name + "/counts") }} as counts
    {{ union_all(loop) }}
    {% endfor %}
),

levels as (
    select counts.feature, coalesce(matches.value_key, counts.value_key) as value_key, min(counts.value) as value, sum(n) as n
    from counts
    left join {{ ref("category/matches") }} as matches on matches.feature = counts.feature and matches.match_key = counts.value_key
    group by counts.feature, coalesce(matches.value_key, counts.value_key)
),

placed as (
    select
        levels.feature, value, levels.n, coalesce(buckets.tally, 0) as in_training,
        case when levels.feature not in ({{ listed or [""] }}) then levels.value_key when levels.value_key = '' then 'texts' else coalesce(bucket, '') end as bucket
    from levels
    left join {{ buckets }} as buckets on buckets.feature = levels.feature and buckets.value_key = levels.value_key
),

ranked as (
    select
        placed.*,
        sum(n) over (partition by feature, bucket) as in_bucket,
        row_number() over (partition by feature, bucket order by n desc, {{ render("binary", "value") }}) as ordinal
    from placed
)

select 'new' as side, feature, bucket, in_bucket as tally, n, value, in_training from ranked where ordinal = 1
union all
select 'training', feature, case when tally = 1 then '' else bucket end, sum(tally), sum(n), min(name), 0
from {{ buckets }} as buckets
group by feature, case when tally = 1 then '' else bucket end
