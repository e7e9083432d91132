-- The most by which any class's ROC AUC can be off, because unequal probabilities share a rung.
select coalesce(max(doubt), 0)
from (
    select
        sum(case when lowest < highest then hits * (n - hits) else 0 end) / 2
            / nullif(sum(hits) * sum(n - hits), 0) as doubt
    from {{ ref("evaluate/ladder") }} as ladder
    where class <> 0
    group by class
) as classes
