-- The best cut-off for the positive class, as the two probabilities that it lies between. Of equally
-- good ones the highest wins. Either is null where the best is to take every row, or none.
-- An aim leaves only the cut-offs that meet it, and there may be none.
with cuts as (
    select
        lowest as taken,
        lead(highest) over (order by lowest desc) as passed,
        n_above, hits_above, all_n, all_hits
    from {{ ref("evaluate/curve") }} as curve

    union all

    -- No cut-off is above 1, so rows at 1 cannot be passed over.
    select null, max(highest), 0, 0, sum(n), sum(hits)
    from {{ ref("evaluate/histogram") }} as histogram
    having max(highest) < {{ 1 - gap }}
),

outcomes as (
    select
        taken,
        passed,
        hits_above as found,
        n_above - hits_above as false_alarms,
        all_hits - hits_above as missed,
        all_n - all_hits - (n_above - hits_above) as cleared
    from cuts
    -- Scoring could not part probabilities that differ by rounding alone.
    where taken is null or passed is null or passed < taken * {{ 1 - gap }}
),

utilities as (
    select
        outcomes.*,
        {% if goal and goal.name == "f1" %}
        2 * found / (2 * found + false_alarms + missed)
        {% elif goal and goal.name == "accuracy" %}
        (found + cleared) / (found + false_alarms + missed + cleared)
        {% elif goal and goal.name == "balanced-accuracy" %}
        (found * (cleared + false_alarms) + cleared * (found + missed)) / (2 * (found + missed) * (cleared + false_alarms))
        {% elif goal and goal.name == "flag" %}
        case when found + false_alarms between 1 and {{ goal.level * (1 + 1e-12) }} * (found + false_alarms + missed + cleared) then found + false_alarms end
        {% elif goal and goal.name == "recall" %}
        case when found >= {{ goal.level * (1 - 1e-12) }} * (found + missed) then -(found + false_alarms) end
        {% elif goal %}
        case when found > 0 and found >= {{ goal.level * (1 - 1e-12) }} * (found + false_alarms) then found end
        {% else %}
        -({% for outcome, price in prices.items() %}{{ sql(outcome) }} * {{ price }}{% if not loop.last %} + {% endif %}{% endfor %})
            / (found + false_alarms + missed + cleared)
        {% endif %}
        as utility
    from outcomes
)

select
    taken, passed, utility,
    (found + false_alarms) / (found + false_alarms + missed + cleared) as flagged,
    coalesce(found / nullif(found + false_alarms, 0), 0) as class_precision,
    found / nullif(found + missed, 0) as recall
from utilities
where utility is not null
order by utility desc, found + false_alarms
limit 1
