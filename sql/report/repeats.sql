-- One of these terms that reaches `least` sightings only because some text repeats it,
-- if the rows at hand are among those that were counted.
with sightings as (
    select feature, term, count(distinct nbsql_row) as texts, count(*) as times
    from {{ ref("words/terms") }} as terms
    where term in ({{ terms }})
    group by feature, term
)

select sightings.feature, term
from sightings
join {{ ref("words/known") }} as known on known.feature = sightings.feature and known.value_key = sightings.term
where texts < {{ least }}
group by sightings.feature, term, texts, times
having sum(tally) - (times - texts) < {{ least }}
