-- A row's number, and what one model's figures are the means of. Its placement is the share of the
-- other side's rows that it is rightly ranked against, whose mean on either side is the ROC AUC.
{% from "evaluate/macros.sql" import bin, loss with context %}
with sides as (
    select
        nbsql_kept_2 as nbsql_number,
        case when chosen = truth then {{ 1.0 }} else 0 end as accuracy,
        {{ loss("p_truth") }} as log_loss,
        case when truth = {{ positive }} then {{ 1.0 }} else 0 end as hit,
        {{ bin(sql("p_%d" % positive), 1e9) if positive else 0 }} as bin
    from {{ ref("evaluate/outcomes") }} as outcomes
),

bins as (select bin, sum(hit) as hits, sum(1 - hit) as misses from sides group by bin),

placed as (
    select
        bin,
        (sum(misses) over (order by bin) - misses / 2) / nullif(sum(misses) over (), 0) as of_hit,
        (sum(hits) over (order by bin desc) - hits / 2) / nullif(sum(hits) over (), 0) as of_miss
    from bins
)

select nbsql_number, accuracy, log_loss, hit, case when hit = 1 then of_hit else of_miss end as roc_auc
from sides
join placed on placed.bin = sides.bin
