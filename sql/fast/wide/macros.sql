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
{{ render("weight_at", term.weights_for(class) | string, term.key) }}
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
