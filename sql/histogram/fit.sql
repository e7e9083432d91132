-- How far a number's values in one class are from their Gaussian, outliers aside. The distance is
-- Kolmogorov's: the most by which the share of rows below a value differs from the curve's, which
-- is 1 / (1 + exp(−1.702 z)) to within 0.01.
with compared as (
    select
        cells.feature,
        cells.class_key,
        class_rows,
        cells.n / moments.n as share,
        sum(cells.n) over (partition by cells.feature, cells.class_key order by cell) / moments.n as up_to,
        cells.mean - moments.mean as difference,
        case when moments.m2 > 0 then sqrt(moments.m2 / moments.n) else 0 end as deviation
    from {{ ref("histogram/outliers") }} as cells
    join {{ ref("histogram/moments") }} as moments on moments.feature = cells.feature and moments.class_key = cells.class_key
    -- One row is no sign of a constant: its class takes the whole column's variance.
    where outlier = 0 and class_rows > {{ 1.5 }}
),

judged as (
    select
        compared.*,
        case
            when difference >= 20 * deviation then 1
            when difference <= -20 * deviation then 0
            else 1 / (1 + exp({{ -1.702 }} * difference / deviation))
        end as expected
    from compared
)

select
    feature,
    class_key,
    min(class_rows) as class_rows,
    min(deviation) as deviation,
    max(abs(up_to - share / 2 - expected) + share / 2) as distance
from judged
group by feature, class_key
