-- What an entry adds to a class's score: ln P(level | parents, class), times the feature's weight.
select likelihoods.*, {{ by_feature("feature", "weight") }} * log_probability as log_likelihood
from {{ ref("dependent/likelihoods", asked=asked | default(none)) }} as likelihoods
