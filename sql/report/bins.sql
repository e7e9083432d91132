-- A number's bin in a class, with its likelihood.
select feature, value, class, probability
from {{ ref("histogram/likelihoods") }} as likelihoods
where feature in ({{ names }})
