-- What a bin adds to a class's score: ln P(bin | class), times the feature's weight.
select
    feature, bin, low, high, is_gaussian, value, class_key,
    {{ by_feature("feature", "weight") }} * log_probability as log_likelihood, numerator, denominator
from {{ ref("histogram/likelihoods") }} as likelihoods
