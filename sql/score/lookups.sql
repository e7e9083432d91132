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
{% set numbers = nth(weights.values(), class.number - 1, less_first=relative) + [0.0] %}
{{ say("number_at", sql(numbers), column) if has("number_at") else say("at", dialect.literal(numbers), column) }}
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
