-- A number's Gaussian in a class. A class with too few values takes the whole column's.
--     variance = m2 / (n − ddof) + var_smoothing × the column's variance
-- A Gaussian needs some width, so where that is 0 it is 1e-9 of the column's variance. It stays 0
-- only for a constant column, which gives no evidence. A variance so small that dividing by it
-- could overflow counts as 0.
with counts as {{ render("materialized") }} (
    select * from {{ ref("gaussian/moments") }} as moments
),

gaussians as (
    select
        pooled.feature,
        priors.class_key,
        priors.class,
        coalesce(counts.n, 0) as n,
        coalesce(counts.mean, pooled.mean) as mean,
        case
            when has_spread = 1 and counts.n > {{ smoothing.ddof }} then counts.m2 / (counts.n - {{ smoothing.ddof }})
            else pooled.variance
        end + {{ smoothing.var_smoothing }} * pooled.variance as variance,
        pooled.variance as column_variance
    from {{ ref("gaussian/columns") }} as pooled
    cross join {{ ref("classes/priors") }} as priors
    left join counts on counts.feature = pooled.feature and counts.class_key = priors.class_key
)

select
    feature,
    class_key,
    class,
    n,
    mean,
    case
        when column_variance < {{ 1e-280 }} then 0
        when variance > {{ 1e-290 }} then variance
        else {{ 1e-9 }} * column_variance
    end as variance
from gaussians
