-- What a key adds to a class's score: ln P(level | class), times the feature's weight.
select
    matches.feature, match_key, matches.value as spelling, matches.levels, likelihoods.value, class_key,
    {{ by_feature("matches.feature", "weight") }} * log_probability as log_likelihood, numerator, denominator
from {{ ref("category/matches") }} as matches
join {{ ref("category/likelihoods") }} as likelihoods
    on likelihoods.feature = matches.feature and likelihoods.value_key = matches.value_key
