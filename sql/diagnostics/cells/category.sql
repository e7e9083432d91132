-- A level in a class. A synonym has no spelling.
select
    weights.feature, '' as parent_1, '' as parent_2, match_key as value_key, weights.value, weights.class_key,
    tally, n, log_likelihood as points
from {{ ref("category/weights") }} as weights
left join {{ ref("counts") }} as counts
    on kind = 'category' and counts.feature = weights.feature and value_key = match_key and counts.class_key = weights.class_key
where spelling is not null
