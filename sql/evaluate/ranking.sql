-- How well a class's probability ranks its own rows above the rest.
--     ROC AUC           = the share of (hit, miss) pairs with the hit on top, a tie counting half
--     average precision = the mean, over the hits, of the precision at their cut-off
-- Where unequal probabilities share a bin, a hit's cut-off is on average halfway down it.
select
    class,
    sum((n - hits) * (hits_above - hits / 2)) / nullif(all_hits * (all_n - all_hits), 0) as roc_auc,
    sum(hits * case
        when highest <= lowest * {{ 1 + 1e-8 }} then hits_above / n_above
        else (hits_above - (hits - 1) / 2) / (n_above - (n - 1) / 2)
    end) / nullif(all_hits, 0) as average_precision
from {{ ref("evaluate/curve") }} as curve
where class <> 0
group by class, all_n, all_hits
