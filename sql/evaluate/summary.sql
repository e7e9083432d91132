-- The figures for all the rows. Those of predictions are over the decided rows, and those of
-- probabilities over every row. With two classes the Brier score is halved, which makes it one class's.
with overall as (
    select
        sum(n) as n,
        sum(case when chosen is not null then n else 0 end) as decided,
        sum(case when chosen = truth then n else 0 end) as hits,
        sum(log_loss) / sum(n) as log_loss,
        sum(squared_error) / sum(n){% if classes | length == 2 %} / 2{% endif %} as brier_score,
        sum(expected_right) / sum(n) as expected_accuracy,
        sum(found_right) / sum(n) as found_accuracy
    from {{ ref("evaluate/confusion") }} as confusion
),

-- The baseline gives every row each label's share of these rows.
by_label as (
    select sum(n * ln(all_n / n) / all_n) as baseline_log_loss
    from (
        select sum(n) as n, sum(sum(n)) over () as all_n
        from {{ ref("evaluate/confusion") }} as confusion
        group by truth
    ) as labels
),

by_class as (
    select max(support) as majority, avg(f1) as macro_f1 from {{ ref("evaluate/classes") }} as classes
),

by_rank as (
    select avg(roc_auc) as roc_auc, avg(average_precision) as average_precision
    from {{ ref("evaluate/ranking") }} as ranking
)

select
    n,
    decided / n as coverage,
    hits / nullif(decided, 0) as accuracy,
    majority / nullif(decided, 0) as baseline_accuracy,
    macro_f1,
    log_loss,
    baseline_log_loss,
    brier_score,
    roc_auc,
    average_precision,
    expected_accuracy,
    found_accuracy
from overall
cross join by_label
cross join by_class
cross join by_rank
