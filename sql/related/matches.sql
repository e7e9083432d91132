-- How the source's keys meet a related table's.
with sides as (
    select {{ join.keys }}, count(*) as own, 0 as its from {{ ref("related/cutoffs", join.slug, join=join) }} as cutoffs group by {{ join.keys }}
    union all
    select {{ join.keys }}, 0, count(*)
    from {{ ref("related/cells", join.slug, join=join) }} as related
    where {% for key in join.keys %}{{ key }} is not null{{ sql("" if loop.last else " and ") }}{% endfor %}

    group by {{ join.keys }}
),

tallies as (select {{ cast("sum(own)", "float") }} as own, {{ cast("sum(its)", "float") }} as its from sides group by {{ join.keys }})

select
    count(case when own > 0 then 1 end) as own_keys,
    count(case when its > 0 then 1 end) as its_keys,
    count(case when own * its > 0 then 1 end) as shared_keys,
    coalesce(max(its), 0) as most_rows,
    coalesce(max(case when own > 0 then its end), 0) as most_matched_rows,
    coalesce(sum(own * its), 0) as pairs,
    coalesce(sum(case when own > 0 then own + its end), 0) as paired_rows
from tallies
