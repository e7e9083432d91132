-- A feature, and how far its values depend on the class among rows with the same parents.
--     nats = Σ n × ln(P(class | value, parents) / P(class | parents))
-- `table` has a row for each value in each class. By chance alone that sum comes to about
-- (values − 1) × (classes − 1) / 2 rows' worth, which is given as `chance`. A value too rare to
-- rise above its part of that, such as one seen once, is left out of both.
with margins as (
    select
        feature, parent_1, parent_2, value_key, class_key, n,
        sum(tally) over (partition by feature, parent_1, parent_2, value_key) as times_seen,
        sum(n) over (partition by feature, parent_1, parent_2, value_key) as with_value,
        sum(n) over (partition by feature, parent_1, parent_2, class_key) as in_class,
        sum(n) over (partition by feature, parent_1, parent_2) as in_all
    from {{ table }} as cells
    where n > 0
),

by_parents as (
    select
        feature,
        sum(n * ln(n / with_value * in_all / in_class)) as nats,
        (count(distinct value_key) - 1) * (count(distinct class_key) - 1) as freedom,
        sum(n) / sum(times_seen * n / with_value) as row_weight
    from margins
    cross join {{ ref("diagnostics/entropy") }} as uncertainty
    {% if counted %}
    where times_seen > 1 and times_seen * entropy > (classes - 1) / {{ 2.0 }}
    {% endif %}
    group by feature, parent_1, parent_2
)

select feature, sum(nats) as nats, sum(freedom * row_weight) / 2 as chance
from by_parents
group by feature
