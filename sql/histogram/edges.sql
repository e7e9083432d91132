-- A cell of a binned number in one class, and whether the class is sharply parted from the others
-- just below or above it: where its share of rows so far is most behind theirs, or most ahead.
with shares as (
    select
        feature, class_key, cell, tally, n, mean, scale, outlier, keeps_gaussian,
        sum(n) over (partition by feature) as total,
        sum(n) over (partition by feature order by cell) as up_to,
        sum(n) over (partition by feature, cell) as in_cell,
        sum(n) over (partition by feature, class_key) as class_total,
        sum(n) over (partition by feature, class_key order by cell) as class_up_to
    from {{ ref("histogram/judged") }} as cells
    where keeps_gaussian = 0 or has_outliers = 1
),

-- The gaps are in standard errors, as in the test of Kolmogorov and Smirnov. Rounding keeps a tie
-- a tie, whatever order an engine adds weights in.
gaps as (
    select
        shares.*,
        round({{ 1e6 }} * ((up_to - in_cell) / total - (class_up_to - n) / class_total) * per_error) as behind,
        round({{ 1e6 }} * (class_up_to / class_total - up_to / total) * per_error) as ahead
    from (
        select shares.*, case when class_total < {{ 1 - 1e-12 }} * total then sqrt(scale * class_total / (1 - class_total / total)) else 0 end as per_error
        from shares
    ) as shares
)

select
    feature, class_key, cell, tally, n, mean, scale, outlier, keeps_gaussian, total, class_total,
    round(sum(n / class_total) over (partition by feature)) as classes,
    case when behind > {{ 1.2e6 }} and row_number() over (partition by feature, class_key order by behind desc, cell) = 1 then behind end as gap_below,
    case when ahead > {{ 1.2e6 }} and row_number() over (partition by feature, class_key order by ahead desc, cell) = 1 then ahead end as gap_above
from gaps
