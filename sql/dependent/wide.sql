-- The row, and for each class the sum of the weights of its features with parents. A row's levels
-- give the number of its entry, as in dependent/entries, so each feature is one lookup.
{% from "dependent/macros.sql" import family with context %}
{% from "macros.sql" import place_among with context %}
{% from "score/lookups.sql" import entry, weight_in with context %}
{% set features = features_of("dependent") %}
{% set listed = constants if supports("position") else {} %}
{% set levels = {} %}
{% set spellings = {} %}
{% for name in fields %}{% set _ = spellings.update({name: constants.get("(levels) " + name, {"": [0]})}) %}{% endfor %}
{% set hashed = worth_hashing(spellings, spellings) %}
{% macro search(text, items, numbers) -%}
case {{ render("binary", text) }}{% for item in items %} when {{ item }} then {{ numbers[loop.index0] }}{% endfor %} end
{%- endmacro %}
with numbered as (
    select
        {% call(field) family() %}
        {% set known = spellings[field.name] %}
        {% set items, numbers = known | list, known.values() | map("first") | map("int") | list %}
        {% set _ = levels.update({field.name: numbers | max}) %}
        {% set text = field.level_text(field.level) %}
        coalesce(
            {% if supports("position") %}
            {{ render("at", dialect.literal(numbers), place_among(dialect.literal(items), field, field.name in hashed)) }},
            {% else %}
            {{ search(text, items, numbers) }},
            {{ search(cells.level(text if field.numeric else cells.key(text)), items, numbers) }},
            {% endif %}
            0
        ) as {{ field.alias("level") }},
        {% endcall %}
        earlier.*
    from {{ earlier }} as earlier
    {{ render("optimization_fence") }}
),

placed as (
    select
        {% for feature in features %}
        {% set own, first = feature.columns[0], feature.parents[0] %}
        {% set number %}({% for second in feature.parents[1:] %}{{ fields[second].alias("level") }} * {{ levels[first] + 1 }} + {% endfor %}{{ fields[first].alias("level") }}) * {{ levels[own] }} + nullif({{ fields[own].alias("level") }}, 0){% endset %}
        {{ entry(listed[feature.name], number) if feature.name in listed else number }} as nbsql_entry_{{ loop.index }},
        {% endfor %}
        numbered.*
    from numbered
    {{ render("optimization_fence") }}
)

select
    {% for class in classes %}
    {%+ call(place) added(range(1, features | length + 1)) %}
    {% set name = features[place - 1].name %}
    {% if name in listed %}
    {{ weight_in(sql("nbsql_entry_%d" % place), listed[name], class) }}
    {% else %}
    coalesce(lookup_{{ place }}.class_{{ class.number }}, 0)
    {% endif %}
    {% endcall %} as nbsql_dependent_{{ class.number }},
    {% endfor %}
    placed.*
from placed
{% for feature in features %}
{% if feature.name not in listed %}
left join {{ ref("dependent/lookup", loop.index, feature=feature) }} as lookup_{{ loop.index }}
    on lookup_{{ loop.index }}.entry = placed.nbsql_entry_{{ loop.index }}
{% endif %}
{% endfor %}
