-- What a number tells of a row's class, if its Gaussians are true: the mutual information of
-- the class and the number's slice. Chance gives each further class a mean and a variance to
-- differ by, which are worth half a row each.
with gaussians as (
    select feature, (count(*) - 1) * sum(n) / sum(tally) as chance
    from {{ ref("gaussian/moments") }} as moments
    group by feature
)

select gaussians.feature, (nats - gaussians.chance) / all_rows as nats
from {{ ref("diagnostics/dependence", 2, table=ref("diagnostics/information/slices"), counted=false) }} as dependence
join gaussians on gaussians.feature = dependence.feature
cross join {{ ref("diagnostics/entropy") }} as uncertainty
