select class_number, class_key, class, log_probability, n from {{ ref("classes/priors") }} as priors order by class_number
