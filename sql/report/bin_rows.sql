-- A number's bin, from low to high, and its rows whatever their weights.
select feature, value, high, sum(tally) as tally
from {{ ref("histogram/likelihoods") }} as likelihoods
group by feature, bin, value, high
order by bin
