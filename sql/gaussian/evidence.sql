-- What one number of one row says about one class: the logarithm of its density there.
with observations as (
    {% if spec.histograms %}
    select * from {{ ref("histogram/observations") }} as observations where is_gaussian = 1
    {% else %}
    {{ unpivot(ref("read/rows"), ["nbsql_row"], numbers(features.gaussian)) }}
    {% endif %}
)

select
    nbsql_row, class_key, weights.feature, {{ cells.text("value", "float") }} as value,
    log_norm - steepness * (value - mean) * (value - mean) as log_likelihood,
    {{ cast("null", "float") }} as numerator, {{ cast("null", "float") }} as denominator, 1 as times
from observations
join {{ ref("gaussian/weights") }} as weights on weights.feature = observations.feature
where value is not null
