-- What a category's key or a number's bin adds to a class's score. Entries are numbered from 1.
{% from "fast/matrix/macros.sql" import measured with context %}
with {{ constants("ordinals", ["feature", "ordinal"], numbered(features.category | map(attribute="name")) + numbered(measured | map(attribute="name"))) }},

weights as (
    {% if features.category %}
    select feature, class_key, log_likelihood, {{ render("binary", "match_key") }} as match_key from {{ ref("category/weights") }} as weights
    {% endif %}
    {% if features.category and features.histogram %}
    union all by name
    {% endif %}
    {% if features.histogram %}
    select feature, class_key, log_likelihood, low, high, is_gaussian from {{ ref("histogram/weights") }} as weights
    {% endif %}
)

select
    weights.*, {{ cast("ordinal", "integer") }} as ordinal,
    dense_rank() over (order by feature{{ sql(", match_key" if features.category else "") }}{{ sql(", low" if features.histogram else "") }}) as entry
from weights join ordinals using (feature)
