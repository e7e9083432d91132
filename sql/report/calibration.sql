-- The rows whose probability of a class is in one tenth of its range: what the model expects of
-- them, and what they are.
select class, sum(expected) / sum(n) as probability, sum(hits) / sum(n) as observed, sum(n) as n
from {{ ref("report/points") }} as points
group by class, case when threshold < 1 then floor(10 * threshold) else 9 end
order by class, probability
