-- What a bin adds to a class's score: ln P(bin | class).
select feature, bin, low, high, is_gaussian, value, class_key, log_probability as log_likelihood, numerator, denominator
from {{ ref("histogram/likelihoods") }} as likelihoods
