-- A cell, and how far its class's values are from their Gaussian there. The distance is Kolmogorov's:
-- by how much the share of rows below a value differs from the Gaussian's, which is
-- 1 / (1 + exp(−1.702 z)) to within 0.01. Outliers have none.
with compared as (
    select
        cells.*,
        n / class_n as share,
        sum(usual_n) over (partition by feature, class_key order by cell) / class_n as up_to,
        -- One row is no sign of a constant: its class takes the whole column's variance.
        case
            when outlier = 1 or class_rows <= {{ 1.5 }} then null
            when class_m2 > 0 then sqrt(class_m2 / class_n)
            else 0
        end as deviation
    from {{ ref("histogram/centred") }} as cells
)

select
    compared.*,
    share / 2 + abs(up_to - share / 2 - case
        when mean - centre >= 20 * deviation then 1
        when mean - centre <= -20 * deviation then 0
        else 1 / (1 + exp({{ -1.702 }} * (mean - centre) / deviation))
    end) as distance
from compared
