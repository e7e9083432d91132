-- A number of which only moments are stored: its mean in training and in new rows, and the moments
-- of those rows in training's standard deviations, within `reach` of its mean.
with observations as (
    {{ unpivot(ref("read/rows"), [], numbers(features.gaussian)) }}
),

standard as (
    select observations.feature, value, mean, (value - mean) / sqrt(variance) as z
    from observations
    join {{ ref("gaussian/columns") }} as pooled on pooled.feature = observations.feature
    where value is not null and variance > 0
),

bounded as (
    select standard.*, case when z > {{ reach }} then {{ reach }} when z < -{{ reach }} then -{{ reach }} when abs(z) > {{ 1e-100 }} then z else 0 end as near
    from standard
)

select feature, count(*), min(mean), avg(value), avg(near), avg(near * near), case when min(value) = max(value) then 1 else 0 end
from bounded
group by feature
