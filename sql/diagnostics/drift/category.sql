-- How many new rows have a value for a feature, and how many of those training never saw.
select
    counts.feature,
    sum(case when counts.value is not null then tally else 0 end) as present,
    sum(case when counts.value is not null then tally else 0 end) as observed,
    sum(case when counts.value is not null and match_key is null then tally else 0 end) as unseen,
    min(case when match_key is null then counts.value end) as example
from {{ ref("category/counts") }} as counts
left join {{ ref("category/matches") }} as matches
    on matches.feature = counts.feature and matches.match_key = counts.value_key
group by counts.feature
