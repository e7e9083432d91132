-- A rung of the ladder as a cut-off: the rows and hits at or above it, and in all.
select
    ladder.*,
    sum(n) over downwards as n_above,
    sum(hits) over downwards as hits_above,
    all_n,
    all_hits
from {{ ref("evaluate/ladder") }} as ladder
join (
    select class, sum(n) as all_n, sum(hits) as all_hits
    from {{ ref("evaluate/ladder") }} as ladder
    group by class
) as totals on totals.class = ladder.class
window downwards as (partition by ladder.class order by lowest desc rows unbounded preceding)
