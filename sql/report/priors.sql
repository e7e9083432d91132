select class_key, class, n, probability from {{ ref("classes/priors") }} as priors order by class_number
