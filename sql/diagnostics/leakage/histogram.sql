-- A number whose ranges name the class: all classes, or all but one, have a range to themselves.
-- Such a range holds all of its class's rows and none of the others', give or take half a per cent.
with shares as (
    select
        feature,
        class_key,
        sum(tally) over (partition by feature) as total,
        sum(tally) over (partition by feature order by mean) as up_to,
        sum(tally) over (partition by feature, mean) as tied,
        sum(tally) over (partition by feature, class_key) as class_total,
        sum(tally) over (partition by feature, class_key order by mean) as class_up_to,
        tally,
        mean - lag(mean) over (partition by feature order by mean, class_key) as step,
        lag(class_key) over (partition by feature order by mean, class_key) as previous_class
    from (select feature, class_key, mean, {{ cast("tally", "float") }} as tally from {{ ref("histogram/cells") }} as cells) as cells
),

classes as (
    select
        feature,
        min(class_total) as class_total,
        (max(class_up_to / class_total - up_to / total) + max((up_to - tied) / total - (class_up_to - tally) / class_total))
            / nullif(1 - min(class_total / total), 0) as separation
    from shares
    group by feature, class_key
),

-- Classes that are merely far apart thin out towards each other. A label that was cut from the
-- number leaves no gap to speak of, and a number that was made from the label leaves little else.
abrupt as (
    select feature
    from (select shares.*, case when previous_class <> class_key then step end as gap from shares where step > 0) as steps
    group by feature
    having avg(gap) < 8 * avg(step) or avg(gap) < {{ 0.02 }} * sum(step) or sum(gap) > {{ 0.8 }} * sum(step)
)

select feature
from classes
where feature in (select feature from abrupt)
group by feature
having sum(case when separation > {{ 0.995 }} then 0 else 1 end) <= 1
    -- A few rows could fall apart by chance.
    and sum(class_total) - max(class_total) >= 15
