-- A term in a class.
select
    weights.feature, '' as parent_1, '' as parent_2, term as value_key,
    case when term = '' then {{ no_words }} else term end as value, weights.class_key, tally, n, log_likelihood as points
from {{ ref("words/weights") }} as weights
left join {{ ref("counts") }} as counts
    on kind = 'words' and counts.feature = weights.feature and value_key = term and counts.class_key = weights.class_key
