-- A term in one class, and how many times it is there. For Bernoulli's model, in how many rows.
select {{ groups }}, feature, term as value_key, count(*) as tally, sum(times * {{ row_weight }}) as n
from (
    select * from {{ ref("words/terms") }} as terms
    union all
    select * from {{ ref("words/presence") }} as presence
) as terms
group by {{ groups }}, feature, term
