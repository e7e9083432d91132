-- A Gaussian in the form that is cheapest to score, times the feature's weight.
--     ln density(x) = log_norm − steepness × (x − mean)²
select
    feature,
    class_key,
    mean,
    {{ by_feature("feature", "weight") }} * -ln(2 * pi() * variance) / 2 as log_norm,
    {{ by_feature("feature", "weight") }} / (2 * variance) as steepness
from {{ ref("gaussian/likelihoods") }} as gaussians
where variance > 0
