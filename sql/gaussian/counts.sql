-- A number's value in one class, and its rows. As a part of the counts, it is a group whose mean is
-- that value and whose squared deviations, m2, are 0. count/merge combines such groups.
with observations as (
    {{ unpivot(ref("read/rows"), groups_and_weight, numbers(features.gaussian)) }}
)

select {{ groups }}, feature, count(*) as tally, {{ weighted_count }} as n, value as mean, 0 as m2
from observations
where value is not null
group by {{ groups }}, feature, value
