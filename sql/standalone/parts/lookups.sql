-- The weights as arrays, by entry and class. An entry is a level, a word or a number's bin, and adds
--     constant − steepness × (x − mean)²
with weights as (
    select feature, match_key as item, {{ cast("null", "float") }} as low, {{ cast("null", "float") }} as high, class_key, log_likelihood as constant, {{ 0.0 }} as steepness, {{ 0.0 }} as mean
    from {{ ref("category/weights") }} as weights
    union all
    select feature, term, null, null, class_key, log_likelihood, 0, 0 from {{ ref("words/weights") }} as weights
    union all
    select
        coalesce(bins.feature, bells.feature), '', coalesce(low, {{ -largest }}), coalesce(high, {{ largest }}), coalesce(bins.class_key, bells.class_key),
        coalesce(log_likelihood, 0) + coalesce(log_norm, 0), coalesce(steepness, 0), coalesce(mean, 0)
    from {{ ref("histogram/weights") }} as bins
    full join {{ ref("gaussian/weights") }} as bells on bells.feature = bins.feature and bells.class_key = bins.class_key and is_gaussian = 1
)

select
    feature, item, low, high, cast(row_number() over (order by feature, item, high desc) as integer) as entry,
    array_agg(constant order by class_number) as constants,
    array_agg(steepness order by class_number) as steepnesses,
    array_agg(weights.mean order by class_number) as means
from weights join {{ ref("classes/priors") }} as priors using (class_key)
group by feature, item, low, high
