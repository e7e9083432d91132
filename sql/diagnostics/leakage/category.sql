-- A feature whose levels all but name the class. A level names the class that most of its rows have.
with classes as (
    select class_key, tally as class_rows, {{ cast("sum(tally) over ()", "float") }} as all_rows, max(tally) over () as in_largest
    from {{ ref("counts") }} as counts where kind = 'class'
),

ranked as (
    select feature, class_key, tally, row_number() over (partition by feature, value_key order by tally desc, class_key) as ordinal
    from {{ ref("counts") }} as counts where kind = 'category'
),

named as (
    select feature, class_key, count(*) as levels, sum(tally) as named_rows from ranked where ordinal = 1 group by feature, class_key
)

select feature
from named join classes on classes.class_key = named.class_key
group by feature, all_rows, in_largest
{# It makes a fiftieth of the mistakes that guessing would, and not by levels that are seen once. #}
having all_rows - sum(named_rows) <= 0.02 * (all_rows - in_largest) and 2 * sum(levels) <= all_rows
    {# It names nine in ten of the classes, strays aside, and not just the large ones. #}
    and sum(case when class_rows >= 5 and 2 * named_rows > class_rows then 1 else 0 end) >= 0.9 * (select count(*) from classes where class_rows >= 5)
    {# By chance, each row after a level's first would agree with it as often as its class occurs.
       That would happen to any of the features in under one table of a hundred. #}
    and sum((named_rows - levels) * ln(all_rows / class_rows)) > ln({{ 100.0 }} * (select nullif(count(distinct feature), 0) from named))
