-- The numbers that are written into the wide plan, each for one class.
{% set union = joiner("union all\n") %}
{% macro part(name, item, number, feature="feature", spelling="null", ordinal="1", levels="0", shown="null") -%}
{{ sql(union()) }}select
    {{ name }} as part, {{ sql(feature) }} as feature, {{ cast(item, "text") }} as item, {{ cast(spelling, "text") }} as spelling,
    {{ cast(ordinal, "integer") }} as ordinal, {{ cast(levels, "integer") }} as levels, class_key, {{ cast(number, "float") }} as number,
    {{ cast(shown, "text") }} as shown
{%- endmacro %}
{% set few_enough %}* {{ classes | length }} <= {{ most_weights }}{% endset %}
{# A level that is named as missing at scoring must not be found. #}
{% set not_missing %}{{ sql(cells.key("match_key") ~ " is not null") if reading.na else true }}{% endset %}
{% if features.category %}
{{ part("weight", "match_key", "log_likelihood", spelling="spelling", shown="value") }}
from {{ ref("category/weights") }} as weights
where levels <= {{ most_levels }} and levels {{ few_enough }}{% if reading.na %} and {{ not_missing }}{% endif %}

{% endif %}
{% if features.dependent %}
{% set small %}(select * from {{ ref("dependent/entries") }} as entries where entries {{ few_enough }}){% endset %}
{{ part("weight", "entry", "log_likelihood", ordinal="entry") }}
from {{ ref("dependent/weights", asked=small) }} as weights
{{ part("level_number", "match_key", "case when " ~ not_missing ~ " then level_number else 0 end", "levels.name", "matches.value", levels="levels.levels", shown="levels.value") }}
from {{ ref("dependent/levels") }} as levels
join {{ ref("dependent/bands") }} as bands on bands.name = levels.name and bands.value_key = levels.value_key
join {{ ref("category/matches") }} as matches on matches.feature = bands.name and matches.value_key = bands.level_key
cross join {{ ref("classes/priors") }} as priors
{% endif %}
{% for item in ["mean", "log_norm", "steepness"] if features.gaussian or features.histogram %}
{{ part("gaussian", dialect.literal(item), item) }}
from {{ ref("gaussian/weights") }} as weights
{% endfor %}
{% if features.histogram %}
{% set bins %}from {{ ref("histogram/weights") }} as weights{% endset %}
{% for end in ["low", "high"] %}
{{ part("gaussian", dialect.literal(end), end) }}
{{ bins }} where is_gaussian = 1 and abs({{ sql(end) }}) < {{ largest }}
{% endfor %}
{{ part("weight", "value", "log_likelihood", ordinal="bin") }}
{{ bins }}
{{ part("cut", "value", "high", ordinal="bin") }}
{{ bins }} where high < {{ largest }}
{% endif %}
