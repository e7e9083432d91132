{# How the wide plan finds a feature's weights. compiler/wide.py says what a lookup is. #}

{# Where a level stands among a lookup's items, or null. A value is normalised only if it is not found
   as it is spelt; outside a CASE, DuckDB would normalise all. #}
{% macro position(lookup) -%}
{% set text, items = lookup.field.level_text(lookup.field.level), dialect.literal(lookup.items) %}
{% set search = "hashed_position" if lookup.hashed else "position" %}
{% if lookup.cuts %}
coalesce({{ bin(lookup.field.value, lookup.cuts) }}, {{ lookup.items | length if missing_level in lookup.weights else none }})
{%- elif lookup.exact_match and supports("exact_position") %}
{{ render("exact_position", items, cells.level(text)) }}
{%- elif lookup.exact_match or lookup.field.numeric %}
{{ render(search, items, cells.level(text)) }}
{%- else %}
coalesce({{ render(search, items, text) }}, case when {{ text }} is null then {{ render("position", items, cells.level("null")) if reading.missing == "level" else none }} else {{ render(search, items, cells.level(cells.key(text))) }} end)
{%- endif %}
{%- endmacro %}

{# A level's key, for a join. Most values need only be put in lower case. #}
{% macro level_key(lookup) -%}
{% set text = lookup.field.level_text(lookup.field.level) %}
{% if lookup.field.numeric %}
{{ cells.level(text) }}
{%- elif lookup.items and not reading.exact_values %}
{% set lower = render("binary", "lower(" ~ text ~ ")") %}
case when {{ lower }} in ({{ lookup.items }}) then {{ lower }} else {{ cells.level(cells.key(text)) }} end
{%- else %}
{{ cells.level(cells.key(text)) }}
{%- endif %}
{%- endmacro %}

{# The keys of several features as one list, so that normalising is written out once. #}
{% macro shared_keys(lookups) -%}
{% set text = sql("nbsql_level") %}
{% set is_plain = render("matches", text, dialect.literal("^([A-Za-z]([ -~]*[!-~])?|[0-9]+)$")) %}
{% set key %}
{% if reading.na %}{{ cells.key(text) }}{% else %}case when {{ is_plain }} then lower({{ text }}) else {{ cells.key(text) }} end{% endif %}
{% endset %}
{{ render("each", dialect.literal(texts(lookups | map(attribute="field")).values() | list), text, cells.level(key)) }}
{%- endmacro %}

{# What a term adds to a class's score, or null. #}
{% macro weight(term, class) -%}
{% if term.feature.kind == "words" %}
{{ class.alias("words") }}
{%- elif term.gaussian is defined %}
{{ density(term.field.value, term.gaussian, class.number - 1) }}
{%- elif term.joined %}
{{ term.alias }}.{{ class.alias("for") }}
{%- elif supports("weight_at") %}
{{ render("weight_at", term.weights_for(class) | join(", "), term.key) }}
{%- elif supports("at") %}
{{ render("at", dialect.literal(term.weights_for(class)), term.key) }}
{%- else %}
case {{ term.key }}{% for each in term.weights_for(class) %} when {{ loop.index }} then {{ each }}{% endfor %} end
{%- endif %}
{%- endmacro %}

{# As in gaussian/evidence. A number whose outliers have bins keeps its Gaussians to a range. #}
{% macro density(x, gaussian, k) -%}
{% set formula %}{{ gaussian.log_norm[k] }} - {{ gaussian.steepness[k] }} * ({{ x }} - {{ gaussian.mean[k] }}) * ({{ x }} - {{ gaussian.mean[k] }}){% endset %}
{% if "low" in gaussian or "high" in gaussian %}
case when {{ x }} > {{ gaussian.low[k] if "low" in gaussian else -largest }} and {{ x }} <= {{ gaussian.high[k] if "high" in gaussian else largest }} then {{ formula }} end
{%- else %}
{{ formula }}
{%- endif %}
{%- endmacro %}

{# A number's bin, from `first`. Cuts are tried eight at a time, so that many bins take few comparisons. #}
{% macro bin(x, cuts, first=1) -%}
{% set stride = cuts | length // 8 + 1 %}
case{% for start in range(0, cuts | length + 1, stride) %}{% set within = cuts[start:start + stride - 1] %}
 when {{ x }} {% if loop.last %}is not null{% else %}<= {{ cuts[start + stride - 1] }}{% endif %} then {{ bin(x, within, first + start) if within else first + start }}
{%- endfor %} end
{%- endmacro %}

{# Rows to columns under GROUP BY, where every class has a row. Testing each row against each of
   many classes would take their number squared, so they are gathered in a list instead. #}
{% macro weights_by_class() -%}
{% for class in classes %}
{% if supports("gathered") and classes | length > 32 %}
{{ render("gathered", "log_likelihood", "class_key", key_order[class.key] | string) }}
{%- else %}
{{ of_class("log_likelihood", class) }}
{%- endif %} as {{ class.alias("for") }}{{ comma(loop) }}
{% endfor %}
{%- endmacro %}

{% set ruled = rule.costs or rule.threshold is not none %}

{# Of a result for each class, that of the first class of highest utility. #}
{% macro of_chosen(results) -%}
case
        {% for class in classes %}
        when {{ class.alias("utility" if ruled else "p") }} >= {{ sql("nbsql_highest_utility" if ruled else "nbsql_highest") }} - {{ tie }} then {{ results[loop.index0] }}
        {% endfor %}
    end
{%- endmacro %}

{# Each extra adds its columns to the rows of the one before. With no step, the rows of the last. #}
{% macro rows_for(step=none) -%}
{% set steps = ["choice"] + extras.steps %}
{{ ref("fast/wide/" ~ steps[steps.index(step) - 1 if step else -1]) }}
{%- endmacro %}

{% macro by_number(number, results) -%}
case {{ number }}{% for each in results %} when {{ loop.index }} then {{ each }}{% endfor %} end
{%- endmacro %}

{# The highest of some columns, but for those whose numbers are `taken`. #}
{% macro highest(columns, taken) -%}
{% set left = [] %}
{% for column in columns %}
{% set unless_taken %}case when {{ loop.index }} in ({{ taken }}) then -{{ render("infinity") }} else {{ column }} end{% endset %}
{% set _ = left.append(unless_taken if taken else column) %}
{% endfor %}
{{ greatest(left) }}
{%- endmacro %}

{# Common tables <name>_1 and on. Each adds nbsql_<name>_at_<n>, the number of the row's next highest
   column: of those that tie the first, and null when only minus infinity is left. #}
{% macro ranked(name, rows, columns, count, without=[]) -%}
{% for ordinal in range(1, count + 1) %}
{% set taken, high = without + series("nbsql_%s_at" % name, ordinal - 1), sql("nbsql_%s_high_%d" % (name, ordinal)) %}
{{ sql(name) }}_{{ ordinal }} as (
    select
        case
            when {{ high }} = -{{ render("infinity") }} then null
            {% for column in columns %}
            when {{ column }} >= {{ high }} - {{ tie }}{% if taken %} and {{ loop.index }} not in ({{ taken }}){% endif %} then {{ loop.index }}
            {% endfor %}
        end as nbsql_{{ sql(name) }}_at_{{ ordinal }},
        highs.*
    from (
        select {{ highest(columns, taken) }} as {{ high }}, each_row.*
        from {{ rows if loop.first else sql("%s_%d" % (name, ordinal - 1)) }} as each_row {{ render("optimization_fence") }}
    ) as highs {{ render("optimization_fence") }}
){{ comma(loop) }}
{% endfor %}
{%- endmacro %}
