-- The row, and for each class the sum of its numbers' log densities and its bins' weights.
{% from "score/lookups.sql" import entry, weight_in with context %}
{% set features = features_of("histogram") | selectattr("name", "in", bins) | list %}
{% macro bin(feature) %}{{ fields[feature.columns[0]].alias("bin") }}{% endmacro %}
{# Cuts are tried eight at a time, so that many bins take few comparisons. #}
{% macro search(x, cuts, first) -%}
{% set stride = cuts | length // 8 + 1 %}
case{% for start in range(0, cuts | length + 1, stride) %}{% set within = cuts[start:start + stride - 1] %}
 when {{ x }} {% if loop.last %}is not null{% else %}<= {{ cuts[start + stride - 1] }}{% endif %} then {{ search(x, within, first + start) if within else first + start }}
{%- endfor %} end
{%- endmacro %}
with binned as (
    select
        {% for feature in features %}
        {% set place = search(fields[feature.columns[0]].value, bins[feature.name].cuts, 1) %}
        {{ entry(bins[feature.name].weights, place) if supports("at") else place }} as {{ bin(feature) }},
        {% endfor %}
        earlier.*
    from {{ ref("gaussian/wide", earlier=earlier) }} as earlier
    {{ render("optimization_fence") }}
)

select
    {% for class in classes %}
    nbsql_gaussian_{{ class.number }} + {%+ call(feature) added(features) %}
    {% if supports("at") %}
    {{ weight_in(bin(feature), bins[feature.name].weights, class) }}
    {% else %}
    case {{ bin(feature) }}{% for weights in bins[feature.name].weights.values() %} when {{ loop.index }} then {{ weights[class.number - 1] }}{% endfor %} else 0 end
    {% endif %}
    {% endcall %} as nbsql_histogram_{{ class.number }},
    {% endfor %}
    binned.*
from binned
