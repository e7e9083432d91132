-- A feature whose levels all but name the class. Levels seen once would do so by chance.
with levels as (
    select feature, sum(tally) as tally, max(tally) as in_one_class
    from {{ ref("counts") }} as counts
    where kind = 'category'
    group by feature, value_key
),

classes as (
    select sum(tally) as all_rows, max(tally) as in_largest
    from {{ ref("counts") }} as counts
    where kind = 'class'
)

select feature
from levels
cross join classes
group by feature, all_rows, in_largest
having all_rows - sum(in_one_class) <= 0.02 * (all_rows - in_largest) and 2 * count(*) <= all_rows
