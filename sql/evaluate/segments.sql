-- The figures of the rows that share a segment. Each segment's classes are ranked apart, under
-- numbers of their own.
{% from "evaluate/macros.sql" import loss with context %}
{% set outcomes, stride = ref("evaluate/outcomes"), classes | length + 1 %}
with labels as (
    select
        segment, truth,
        {{ cast("count(*)", "float") }} as n,
        count(chosen) as decided,
        sum(case when chosen = truth then 1 else 0 end) as hits,
        sum(case when chosen = {{ positive }} then 1 else 0 end) as flagged,
        sum({{ loss("p_truth") }}) as log_loss,
        sum({{ sql("p_%d" % positive) if positive else 0 }}) as expected
    from {{ outcomes }} as outcomes
    group by segment, truth
),

rankings as (
    select floor(class / {{ stride | float }}) as segment, avg(roc_auc) as roc_auc, avg(average_precision) as average_precision
    from {{ ref("evaluate/ranking") }} as ranking
    group by floor(class / {{ stride | float }})
)

{% set found %}sum(case when truth = {{ positive }} then {{ 1.0 }} * hits else 0 end){% endset %}
select
    labels.segment,
    sum(n),
    sum({{ 1.0 }} * hits) / nullif(sum(decided), 0) as accuracy,
    max({{ 1.0 }} * decided) / nullif(sum(decided), 0) as baseline_accuracy,
    sum(log_loss) / sum(n) as log_loss,
    min(roc_auc),
    min(average_precision),
    sum(case when truth = {{ positive }} then n else 0 end) / sum(n) as observed,
    sum(expected) / sum(n) as probability,
    {{ found }} / nullif(sum(flagged), 0) as class_precision,
    {{ found }} / nullif(sum(case when truth = {{ positive }} then decided else 0 end), 0) as recall
from labels
left join rankings on rankings.segment = labels.segment
group by labels.segment
order by labels.segment
