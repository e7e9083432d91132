{# Phrases that every step may use. They hold no mathematics. #}

{# A score below this holds a probability of 0, also where the engine has no infinity. #}
{% set impossible = -1e290 %}

{# Probabilities this close are a tie: adding in another order moves them by less. #}
{% set tie = 1e-11 %}

{# How the term that every text has is shown. #}
{% set no_words = "(were every word absent)" %}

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

{# Between the items of a loop. #}
{% macro comma(loop) %}{% if not loop.last %},{% endif %}{% endmacro %}
{% macro union_all(loop) %}{% if not loop.last %}union all{% endif %}{% endmacro %}

{# Columns that come before others, if there are any. #}
{% macro leading(columns) %}{% for column in columns %}{{ sql(column) }},{% if not loop.last %} {% endif %}{% endfor %}{% endmacro %}

{# Whether a row has a value in any of these fields. #}
{% macro any_present(fields) %}{% call(field) added(fields) %}case when {{ field.value }} is null then 0 else 1 end{% endcall %} > 0{% endmacro %}

{# Columns to rows: those to `keep`, then a name of `named` as feature and its expression as value.
   Where the columns are not known, `named` is a step that has taken the rows apart. #}
{% macro unpivot(relation, keep, named) -%}
{% if named is string %}
select * from {{ ref(named) }} as observations
{%- else %}
{% set names, expressions = named | list, named.values() | list %}
select {{ leading(keep) }}{{ sql(" " if keep else "") -}}
{% if names | length == 1 %}
{{ cast(dialect.literal(names), "text" if names[0] is string else "integer") }} as feature, {{ expressions }} as value
    from {{ relation }} as unpivoted
{%- elif supports("unpivot") %}
{{ render("unpivot", dialect.literal(names), dialect.literal(expressions)) }}
    from {{ relation }} as unpivoted
{%- else %}
positions.feature, case positions.ordinal
        {% for expression in expressions %}
        when {{ loop.index }} then {{ expression }}
        {% endfor %}
    end as value
    from {{ relation }} as unpivoted
    cross join (
        with {{ constants("listed", ["feature", "ordinal"], numbered(names)) }}
        select * from listed
    ) as positions
{%- endif %}
{%- endif %}
{%- endmacro %}

{# Rows to columns, under GROUP BY: the value in one class's row. #}
{% macro of_class(value, class) -%}
max(case when class_key = {{ class.key }} then {{ sql(value) }} end)
{%- endmacro %}
