-- A number that hardly varies once the class is known, and that sets nine in ten of the classes
-- three deviations above the one before. A handful of rows could do so by chance.
with steps as (
    select feature, tally, mean - lag(mean) over (partition by feature order by mean) as step
    from {{ ref("gaussian/moments") }} as moments
)

select steps.feature
from steps
join {{ ref("gaussian/columns") }} as pooled on pooled.feature = steps.feature
where variance_within < 0.005 * variance
group by steps.feature
having sum(case when step * step > 9 * variance_within then 1 else 0 end) >= 0.9 * count(step)
    and sum(tally - 1) >= 8
