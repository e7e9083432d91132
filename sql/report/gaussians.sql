-- A number's Gaussian in a class that has at least `least` values.
select gaussians.feature, class, gaussians.mean, sqrt(variance) as deviation
from {{ ref("gaussian/likelihoods") }} as gaussians
left join {{ ref("gaussian/moments") }} as moments on moments.feature = gaussians.feature and moments.class_key = gaussians.class_key
where variance > 0 and gaussians.feature in ({{ names }}) and coalesce(tally, 0) >= {{ least }}
