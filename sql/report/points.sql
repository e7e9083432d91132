-- A point of a class's curves: a threshold, and the exact figures of predicting the class at or
-- above it. One is kept for each hundredth of the probability, of the class's rows and of the other
-- rows, so a curve has about 300 at most. n, hits and expected are of the rows since the last point.
with points as (
    select
        class,
        min(lowest) as threshold,
        max(hits_above) as found,
        max(n_above) as taken,
        all_hits,
        all_n,
        sum(n) as n,
        sum(hits) as hits,
        sum(expected) as expected
    from {{ ref("evaluate/curve") }} as curve
    where all_hits > 0 and all_hits < all_n
    group by
        class,
        all_hits,
        all_n,
        floor(100 * lowest),
        ceil(100 * hits_above / all_hits),
        ceil(100 * (n_above - hits_above) / (all_n - all_hits))
)

select
    class,
    threshold,
    found / all_hits as recall,
    (taken - found) / (all_n - all_hits) as false_positive_rate,
    found / taken as class_precision,
    2 * found / (taken + all_hits) as f1,
    n,
    hits,
    expected
from points
