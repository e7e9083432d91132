-- The row, and the conditions that speak most for its prediction, as in score/reasons.
{% from "fast/wide/macros.sql" import by_number, ranked, rows_for, weight with context %}
{% from "score/macros.sql" import condition with context %}
{% set speaking = wide.terms | map(attribute="feature.name") | unique | list %}
{# Each column with its features, in the order that settles a tie. #}
{% set columns = owners(spec) | selectattr("feature", "in", speaking) | groupby("column", case_sensitive=true) %}
{% set count = [extras.reasons, columns | length] | min %}
{% set first = reasons_for.number if reasons_for else sql("nbsql_chosen") %}
{% macro evidence(feature, number) -%}
case {{ number }}{% for class in classes %} when {{ class.number }} then {% call(term) added(wide.terms_of(feature)) %}coalesce({{ weight(term, class) }}, 0){% endcall %}{% endfor %} end
{%- endmacro %}
{# A number is named by its value where its Gaussians speak, and otherwise by its bin. A column
   may speak only beside its parents. #}
{% macro value(column) -%}
coalesce({% for owner in column.list if owner.kind != "dependent" %}{% for term in wide.terms_of(owner.feature) %}
{% if term.gaussian is defined %}
case when {{ weight(term, classes[0]) }} is not null then {{ cells.text(term.field.value, "float") }} end, {% else %}
{{ render("at", dialect.literal(term.shown), term.key) }}, {% endif %}
{% endfor %}{% endfor %}
{% if column.grouper in wide.family and not spec.is_scorecard %}
{% set child = wide.family[column.grouper] %}
{{ render("at", dialect.literal(child.shown), "nullif(%s, 0)" % child.key) }}, {% endif %}
{{ cast("null", "text") }})
{%- endmacro %}
with {{ ranked("rival", rows_for("reasons"), aliases(classes, "score"), 1, [first]) }},

by_feature as (
    select
        {% for feature in speaking %}
        {{ evidence(feature, first) }} - {{ evidence(feature, sql("nbsql_rival_at_1")) }} as nbsql_lead_{{ loop.index }},
        {% endfor %}
        rivals.*
    from rival_1 as rivals {{ render("optimization_fence") }}
),

by_column as (
    select
        {% for column in columns %}
        {% call(owner) added(column.list) %}{{ owner.share }} * nbsql_lead_{{ speaking.index(owner.feature) + 1 }}{% endcall %} as nbsql_contrast_{{ loop.index }},
        {% endfor %}
        by_feature.*
    from by_feature {{ render("optimization_fence") }}
),

rounded as (
    select
        {% for column in columns %}
        case
            when nbsql_contrast_{{ loop.index }} > {{ tie }}{% if spec.is_scorecard and column.grouper in wide.family %} and {{ value(column) }} is not null{% endif %} then round(nbsql_contrast_{{ loop.index }} * 1e9)
            else -{{ render("infinity") }}
        end as nbsql_rounded_{{ loop.index }},
        {% endfor %}
        by_column.*
    from by_column {{ render("optimization_fence") }}
),

{{ ranked("reason", sql("rounded"), series("nbsql_rounded", columns | length), count) }},

named as (
    select
        {% for ordinal in range(1, count + 1) %}
        {% set number = sql("nbsql_reason_at_" ~ ordinal) %}
        {{ render("at", dialect.literal(columns | map(attribute="grouper") | list), number) }} as nbsql_name_{{ ordinal }},
        {{ render("at", dialect.literal(columns | map(attribute="list.0.role") | list), number) }} as nbsql_role_{{ ordinal }},
        case {{ number }}{% for column in columns %} when {{ loop.index }} then {{ value(column) }}{% endfor %} end as nbsql_shown_{{ ordinal }},
        {{ by_number(number, series("nbsql_contrast", columns | length)) }} as nbsql_strength_{{ ordinal }},
        {% endfor %}
        ranked.*
    from reason_{{ count }} as ranked {{ render("optimization_fence") }}
)

select
    {% for ordinal in range(1, extras.reasons + 1) %}
    {% if ordinal <= count %}
    {{ condition(sql("nbsql_name_" ~ ordinal), sql("nbsql_role_" ~ ordinal), sql("nbsql_shown_" ~ ordinal)) }} as nbsql_reason_{{ ordinal }},
    {% else %}
    {{ cast("null", "text") }} as nbsql_reason_{{ ordinal }}, {{ cast("null", "float") }} as nbsql_strength_{{ ordinal }},
    {% endif %}
    {% endfor %}
    named.*
from named
