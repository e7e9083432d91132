{# How the wide plan finds a feature's weights: among constants, or in a table to join.

   `weights` holds a number for each class, by item, and zeros follow the last. Taking one amount
   from every class's score changes no probability, so where weights may be `relative` to the first
   class's, that class needs no look-up. #}

{# A column, from an item's place: from 1, or null for the zeros, unless it is `sure` to have one.
   Row by row, one record with all classes is quicker to find than a number for each. #}
{% macro entry(weights, place, sure=false) -%}
{% set found %}{% if sure %}{{ place }}{% else %}coalesce({{ place }}, {{ weights | length + 1 }}){% endif %}{% endset %}
{% if supports("record") %}
{% set looked_up = classes[1:] if relative else classes %}
{% set members %}{% for class in looked_up %}class_{{ class.number }} double{% if not loop.last %}, {% endif %}{% endfor %}{% endset %}
{{ render("record", records(weights, looked_up, relative), members, found) }}
{%- else %}
{{ found }}
{%- endif %}
{%- endmacro %}

{# A class's weight, from an `entry` or from a `bare` place. DuckDB reads a list of numbers, unlike
   one of records, once for each value of a column's dictionary. #}
{% macro weight_in(column, weights, class, bare=false) -%}
{% if relative and class.number == 1 %}
0
{%- elif supports("record") and not bare %}
{{ column }}.class_{{ class.number }}
{%- else %}
{% set numbers = class_weights(weights, class, relative) %}
{{ render("number_at", sql(numbers), column) if supports("number_at") else render("at", dialect.literal(numbers), column) }}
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
