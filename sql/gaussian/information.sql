-- What a number tells of a row's class, if its bell curves are true: the mutual information of
-- the class and the number's slice. Chance gives each further class a mean and a variance to
-- differ by, which are worth half a row each.
with bells as (
    select feature, (count(*) - 1) * sum(n) / sum(tally) as chance
    from {{ ref("gaussian/moments") }} as moments
    group by feature
)

select bells.feature, (nats - bells.chance) / all_rows as nats
from {{ ref("report/dependence", 2, table=ref("gaussian/slices"), counted=false) }} as dependence
join bells on bells.feature = dependence.feature
cross join {{ ref("report/entropy") }} as uncertainty
