-- How many new rows have a value for a feature, provided that each is spelt as the model has it.
-- Null otherwise. That is the usual case, and shows without grouping or normalising any value.
{% from "macros.sql" import unpivot with context %}
{% set hashed = worth_hashing(constants, hopeful | map(attribute="name")) %}
with tallies as (
    select
        {% for feature in hopeful %}
        {% set field = fields[feature.columns[0]] %}
        {% set text = field.level_text(field.level) %}
        {% set known = dialect.literal(constants[feature.name] | list) %}
        case when count({{ render("hashed_listed" if feature.name in hashed else "listed", known, text) }}) = count({{ text }}) then count({{ text }}) end as {{ field.alias("tally") }}{% if not loop.last %},{% endif %}

        {% endfor %}
    from {{ ref("read/rows") }} as each_row
)

{% call(feature) unpivot(sql("tallies"), [], hopeful) %}{{ fields[feature.columns[0]].alias("tally") }}{% endcall %}
