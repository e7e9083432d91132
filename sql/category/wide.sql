-- The row, and for each class the sum of its categories' weights. Where the engine has lists, few
-- levels are looked up in constants, which keeps the rows in order. The rest are joined.
{% from "macros.sql" import place_among, place_of with context %}
{% from "score/lookups.sql" import entry, weight_in with context %}
{% set features = features_of("category") %}
{% set listed = constants if supports("position") else {} %}
{# With no spelling to mend, a place can be found on the column's dictionary. #}
{% set spelt = features | map(attribute="name") | select("in", listed) | select("in", familiar) | list %}
{% set bare = spelt if supports("gap_position") and reading.missing == "skip" else spelt | select("in", complete) | list %}
{% set hashed = worth_hashing(listed, features | map(attribute="name") | reject("in", bare)) %}
{% macro place(feature) %}{{ fields[feature.columns[0]].alias("place") }}{% endmacro %}
{% macro lookup(feature) %}lookup_{{ fields[feature.columns[0]].number }}{% endmacro %}
with placed as (
    select
        {% for feature in features %}
        {% set field = fields[feature.columns[0]] %}
        {% set text = field.level_text(field.level) %}
        {% set key = cells.level(text if field.numeric else cells.key(text)) %}
        {% set known = dialect.literal(constants.get(feature.name, {}) | list) %}
        {% if feature.name in bare and field.name in complete %}
        {{ render("quick_position" if supports("quick_position") else "position", known, text) }}
        {%- elif feature.name in bare %}
        {{ render("gap_position", known, text, dialect.literal(listed[feature.name] | max(case_sensitive=true) ~ "+")) }}
        {%- elif feature.name in spelt %}
        {% set found %}coalesce({{ place_of(known, cells.level(text), feature.name in hashed) }}, case when {{ text }} is null then {{ listed[feature.name] | length + 1 }} end){% endset %}
        {{ entry(listed[feature.name], found, sure=true) }}
        {%- elif feature.name in listed %}
        {{ entry(listed[feature.name], place_among(known, field, feature.name in hashed)) }}
        {%- elif known and not field.numeric %}
        case when {{ render("binary", text) }} in ({{ known }}) then {{ render("binary", text) }} else {{ key }} end
        {%- else %}
        {{ key }}
        {%- endif %} as {{ place(feature) }},
        {% endfor %}
        earlier.*
    from {{ earlier }} as earlier
    {{ render("optimization_fence") }}
)

{% set joined = features | rejectattr("name", "in", listed) | list %}
{% set lookups %}{% for feature in joined %}{{ lookup(feature) }}{% if not loop.last %}, {% endif %}{% endfor %}{% endset %}
select {% if joined %}{{ render("broadcast", lookups) }}{% endif %}

    {% for class in classes %}
    {%+ call(feature) added(features) %}
    {% if feature.name in listed %}
    {{ weight_in(place(feature), listed[feature.name], class, bare=feature.name in bare) }}
    {% elif feature.name in complete %}
    {{ lookup(feature) }}.class_{{ class.number }}
    {% else %}
    coalesce({{ lookup(feature) }}.class_{{ class.number }}, 0)
    {% endif %}
    {% endcall %} as nbsql_category_{{ class.number }},
    {% endfor %}
    placed.*
from placed
{% for feature in joined %}
left join {{ ref("category/lookup", fields[feature.columns[0]].number, feature=feature) }} as {{ lookup(feature) }}
    on {{ lookup(feature) }}.match_key = placed.{{ place(feature) }}
{% endfor %}
