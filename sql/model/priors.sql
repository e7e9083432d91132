select class, n, probability, log_probability from {{ ref("classes/priors") }} as priors
