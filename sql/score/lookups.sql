{# How the wide plan finds a feature's weights: in lists of constants, or in a table to join. #}

{# `weights` holds a number for each class, by item, and each class's list ends with a zero. This
   gives the place of an item, or that of the zero if `place` is null. #}
{% macro entry(weights, place) %}coalesce({{ place }}, {{ weights | length + 1 }}){% endmacro %}

{# A class's weight at the place in `column`. Taking one amount from every class's score changes no
   probability, so where weights may be `relative` to the first class's, it needs no look-up. #}
{% macro weight_in(column, weights, class) -%}
{% if relative and class.number == 1 %}
0
{%- else %}
{% set numbers, k = [], class.number - 1 %}
{% for row in weights.values() %}{% set _ = numbers.append(row[k] - row[0] if relative else row[k]) %}{% endfor %}
{% if has("number_at") %}
{{ say("number_at", sql((numbers + [0]) | join(",")), column) }}
{%- else %}
{{ say("at", dialect.literal(numbers + [0.0]), column) }}
{%- endif %}
{%- endif %}
{%- endmacro %}

{# A feature's weights as a table: `key`, and a column for each class. Where they are constants,
   `keys` has the key of each. Otherwise they come from its kind's step `weights`. #}
{% macro weights_table(feature, key, keys) %}
{% if feature.name in constants %}
with weights ({{ sql(key) }}{% for class in classes %}, class_{{ class.number }}{% endfor %}) as (
    values
    {% for numbers in constants[feature.name].values() %}
        ({{ keys[loop.index0] }}, {{ numbers }}){% if not loop.last %},{% endif %}

    {% endfor %}
)

select * from weights
{%- else %}
select * from {{ ref("score/wide/weights", feature.kind, kind=feature.kind, key=key) }} as weights
where feature = {{ feature.name }}
{%- endif %}
{% endmacro %}
