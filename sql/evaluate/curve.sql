-- A bin of the histogram as a cut-off: the rows and hits at or above it, and in all.
select
    histogram.*,
    sum(n) over downwards as n_above,
    sum(hits) over downwards as hits_above,
    all_n,
    all_hits
from {{ ref("evaluate/histogram") }} as histogram
join (
    select class, sum(n) as all_n, sum(hits) as all_hits
    from {{ ref("evaluate/histogram") }} as histogram
    group by class
) as totals on totals.class = histogram.class
window downwards as (partition by histogram.class order by lowest desc rows unbounded preceding)
