-- What an entry adds to a class's score: ln P(level | parents, class), times the feature's weight.
select
    feature, parent_1, parent_2, value_key, entry, value, class_key,
    {{ by_feature("feature", "weight") }} * log_probability as log_likelihood, numerator, denominator
from {{ ref("dependent/likelihoods", asked=asked | default(none)) }} as likelihoods
