-- The row, and the conditions that speak most for its prediction, as in score/reasons.
{% from "fast/wide/macros.sql" import by_number, ranked, rows_for, weight with context %}
{% from "score/macros.sql" import condition with context %}
{# In the order that settles a tie. #}
{% set columns = owners(spec) | selectattr("feature", "in", wide.terms | map(attribute="feature.name") | list) | sort(attribute="column", case_sensitive=true) %}
{% set count = [extras.reasons, columns | length] | min %}
{% set first = (classes | selectattr("key", "eq", extras.reasons_for) | first).number if extras.reasons_for is not none else sql("nbsql_chosen") %}
{% macro evidence(column, number) -%}
case {{ number }}{% for class in classes %} when {{ class.number }} then {% call(term) added(wide.terms_of(column.feature)) %}coalesce({{ weight(term, class) }}, 0){% endcall %}{% endfor %} end
{%- endmacro %}
{# A number is named by its value where its Gaussians speak, and otherwise by its bin. #}
{% macro value(column) -%}
coalesce({% for term in wide.terms_of(column.feature) %}
{% if term.gaussian is defined %}
case when {{ weight(term, classes[0]) }} is not null then {{ cells.text(term.field.value, "float") }} end, {% else %}
{{ render("at", dialect.literal(term.shown), term.key) }}, {% endif %}
{% endfor %}null)
{%- endmacro %}
with {{ ranked("rival", rows_for("reasons"), aliases(classes, "score"), 1, [first]) }},

strengths as (
    select
        {% for column in columns %}
        {{ evidence(column, first) }} - {{ evidence(column, sql("nbsql_rival_at_1")) }} as nbsql_contrast_{{ loop.index }},
        {% endfor %}
        rivals.*
    from rival_1 as rivals {{ render("optimization_fence") }}
),

rounded as (
    select
        {% for column in columns %}
        case when nbsql_contrast_{{ loop.index }} > {{ tie }} then round(nbsql_contrast_{{ loop.index }} * 1e9) else -{{ render("infinity") }} end as nbsql_rounded_{{ loop.index }},
        {% endfor %}
        strengths.*
    from strengths {{ render("optimization_fence") }}
),

{{ ranked("reason", sql("rounded"), series("nbsql_rounded", columns | length), count) }},

named as (
    select
        {% for ordinal in range(1, count + 1) %}
        {% set number = sql("nbsql_reason_at_" ~ ordinal) %}
        {{ render("at", dialect.literal(columns | map(attribute="column") | list), number) }} as nbsql_name_{{ ordinal }},
        {{ render("at", dialect.literal(columns | map(attribute="role") | list), number) }} as nbsql_role_{{ ordinal }},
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
