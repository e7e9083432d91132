-- A number's moments in one class, after a change and before it.
select
    summed.feature, summed.class_key,
    summed.tally, summed.n, summed.mean, summed.m2,
    counts.tally as old_tally, counts.n as old_n, counts.mean as old_mean, counts.m2 as old_m2
from {{ ref("summed") }} as summed
left join {{ ref("counts") }} as counts
    on counts.kind = 'gaussian' and counts.feature = summed.feature and counts.class_key = summed.class_key
where summed.kind = 'gaussian'
