-- The most by which any class's ROC AUC can be off, because unequal probabilities share a bin.
select coalesce(max(error_bound), 0)
from (
    select
        sum(case when lowest < highest then hits * (n - hits) else 0 end) / 2
            / nullif(sum(hits) * sum(n - hits), 0) as error_bound
    from {{ ref("evaluate/histogram") }} as histogram
    where class <> 0
    group by class
) as classes
