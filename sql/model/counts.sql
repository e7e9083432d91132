select kind, feature, parent_1, parent_2, value_key, value, class_key, tally, n, mean, m2 from {{ ref("counts") }} as counts
