-- The rows that have the highest probabilities of the positive class, for each share of all rows.
-- Rows that tie across the edge count for their part.
with shares (per_mille) as ({{ values([1, 10, 50] | batch(1)) }}),

edges as (
    select curve.*, per_mille, ceil(per_mille * all_n / 1000) as taken
    from {{ ref("evaluate/curve") }} as curve
    cross join shares
    where class = {{ positive }} and all_hits > 0
),

tops as (
    select edges.*, hits_above - hits * (n_above - taken) / n as found from edges where n_above - n < taken and taken <= n_above
)

select per_mille, taken, lowest, found / taken as top_precision, found / all_hits as recall, found / taken / (all_hits / all_n) as lift
from tops
order by per_mille
