-- A feature's value in one class, and how many rows have it. This GROUP BY is all of training.
with observations as (
    {{ unpivot(ref("read/rows"), groups_and_weight, texts(features.category)) }}
)

select {{ groups }}, feature, value, count(*) as tally, {{ weighted_count }} as n
from observations
group by {{ groups }}, feature, value
