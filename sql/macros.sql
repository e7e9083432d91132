{# Phrases that several steps share. They hold no mathematics. #}

{# ln that takes 0. PostgreSQL would raise an error, and Spark would give null. #}
{% macro log(probability) -%}
case when {{ sql(probability) }} > 0 then ln({{ sql(probability) }}) else -{{ render("infinity") }} end
{%- endmacro %}

{# exp for powers up to 0. PostgreSQL raises an error where the result underflows. #}
{% macro exp(power) -%}
{% if dialect.underflow_fails %}
case when {{ sql(power) }} > -700 then exp({{ sql(power) }}) else 0 end
{%- else %}
exp({{ sql(power) }})
{%- endif %}
{%- endmacro %}

{# A score below this holds a probability of 0, also where the engine has no infinity. #}
{% macro impossible() %}{{ -1e290 }}{% endmacro %}

{# Probabilities this close are a tie: adding in another order moves them by less. #}
{% macro tie() %}{{ 1e-11 }}{% endmacro %}

{# Columns to rows: those carried, then `feature` and `value`. The block gives an item's value. #}
{% macro unpivot(relation, carried, items, key="name") %}
{% set names = items | map(attribute=key) | list %}
select
    {% for column in carried %}
    {{ sql(column) }},
    {% endfor %}
{% if items | length == 1 %}
    {{ cast(dialect.literal(names[0]), "text") }} as feature,
    {{ caller(items[0]) }} as value
from {{ relation }} as unpivoted
{%- elif supports("unpivot") %}
    {% set values %}{% for item in items %}{{ caller(item) }}{% if not loop.last %}, {% endif %}{% endfor %}{% endset %}
    {{ render("unpivot", dialect.literal(names), values) }}
from {{ relation }} as unpivoted
{%- else %}
    places.feature,
    case places.place
        {% for item in items %}
        when {{ loop.index }} then {{ caller(item) }}
        {% endfor %}
    end as value
from {{ relation }} as unpivoted
cross join (
    with listed (place, feature) as (values {% for name in names %}({{ loop.index }}, {{ name }}){% if not loop.last %}, {% endif %}{% endfor %})
    select * from listed
) as places
{%- endif %}
{% endmacro %}

{# Rows to columns, under GROUP BY: the value in one class's row. #}
{% macro of_class(value, class) -%}
max(case when class_key = {{ class.key }} then {{ sql(value) }} end)
{%- endmacro %}

{# The same where every class has a row. Testing each row against each of many classes would take
   their number squared, so they are gathered in a list instead. #}
{% macro of_each_class(value, class) -%}
{% if supports("gathered") and classes | length > 32 %}
{{ render("gathered", value, "class_key", places[class.key] | string) }}
{%- else %}
{{ of_class(value, class) }}
{%- endif %}
{%- endmacro %}

{# What a row carries through the wide plan, each with a comma after it. Planners slow down with
   the square of the columns, so a step passes on no others that it can do without. #}
{% macro carried_on() %}{% for name in carried %}{{ name }}, {% endfor %}{% endmacro %}

{# The columns that counts are kept apart by, each with a comma after it. #}
{% macro by_groups() %}{% for column in groups %}{{ column }}, {% endfor %}{% endmacro %}

{# The rows of a group, each counted by its weight. #}
{% macro weighted_count() %}{% if weight %}sum({{ weight.value }}){% else %}count(*){% endif %}{% endmacro %}

{# Where a text stands among the literals `known`, or null. #}
{% macro place_of(known, text, hashed) -%}
{{ render("hashed_position" if hashed else "position", known, text) }}
{%- endmacro %}

{# The same for a field's value as it is spelt. With nothing around it, DuckDB searches once for each
   entry of a dictionary, which beats hashing each row. #}
{% macro place_as_spelt(known, field, hashed) -%}
{{ place_of(known, field.level_text(field.level), hashed and not source.dictionaries) }}
{%- endmacro %}

{# The same for its level, where `known` holds spellings and keys. A value is normalised only if it
   is not found as it is; outside a CASE, DuckDB would normalise all. #}
{% macro place_among(known, field, hashed) -%}
{% set text = field.level_text(field.level) %}
{% if field.numeric %}
{{ place_of(known, cells.level(text), hashed) }}
{%- else %}
coalesce({{ place_as_spelt(known, field, hashed) }}, case
            when {{ text }} is null then {{ render("position", known, cells.level("null")) if reading.missing == "level" else none }}
            else {{ place_of(known, cells.level(cells.key(text)), hashed) }}
        end)
{%- endif %}
{%- endmacro %}
