-- The view <model>_gaussians.
select feature, class, n, mean, variance from {{ ref("gaussian/likelihoods") }} as gaussians
