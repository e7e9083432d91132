-- What one feature of one row says about one class. A missing or unseen value joins nothing.
{% from "macros.sql" import unpivot with context %}
with observations as (
    {% call(feature) unpivot(ref("read/rows"), ["nbsql_row"], features_of("category")) -%}
    {% set field = fields[feature.columns[0]] %}{{ field.level_text(field.level) }}
    {%- endcall %}

),

-- Normalising is costly, so each spelling is normalised once.
spellings as (
    select feature, value as spelling, {{ cells.level(cells.key("value")) }} as match_key
    from (select distinct feature, {{ render("binary", "coalesce(value, '')") }} as value from observations) as seen
)

select {{ render("broadcast", "weights") }}
    nbsql_row, class_key, weights.feature, weights.value, log_likelihood, numerator, denominator, 1 as times
from observations
join spellings
    on spellings.feature = observations.feature and spellings.spelling = coalesce(observations.value, '')
join {{ ref("category/weights") }} as weights
    on weights.feature = spellings.feature and weights.match_key = spellings.match_key
