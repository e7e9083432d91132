-- What one term of one row says about one class. An unknown term joins nothing.
with observations as (
    select nbsql_row, feature, term, sum(times) as times
    from {{ ref("words/observations") }} as observations
    group by nbsql_row, feature, term
)

select
    nbsql_row, class_key, weights.feature,
    case when weights.term = '' then {{ no_words }} else weights.term end as value,
    times * log_likelihood as log_likelihood, numerator, denominator, times
from observations
join {{ ref("words/weights") }} as weights
    on weights.feature = observations.feature and weights.term = observations.term
