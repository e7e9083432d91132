-- A class's figures, over the rows that were decided.
--     precision = right / predicted     recall = right / support     F1 = 2 × right / (predicted + support)
with sides as (
    select truth as class, case when chosen = truth then n else 0 end as hits, n as support, 0 as predicted
    from {{ ref("evaluate/confusion") }} as confusion
    where chosen is not null

    union all

    select chosen, 0, 0, n from {{ ref("evaluate/confusion") }} as confusion where chosen is not null
)

select
    class,
    sum(hits) / nullif(sum(predicted), 0) as class_precision,
    sum(hits) / nullif(sum(support), 0) as recall,
    2 * sum(hits) / sum(predicted + support) as f1,
    sum(support) as support
from sides
group by class
