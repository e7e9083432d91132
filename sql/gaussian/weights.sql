-- A bell curve in the form that is cheapest to score, times the feature's weight.
--     ln density(x) = peak − steepness × (x − mean)²
select
    feature,
    class_key,
    mean,
    {{ by_feature("feature", "weight") }} * -ln(2 * pi() * variance) / 2 as peak,
    {{ by_feature("feature", "weight") }} / (2 * variance) as steepness
from {{ ref("gaussian/likelihoods") }} as bells
where variance > 0
