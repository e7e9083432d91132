-- Whether an engine's own guess at a file has all its rows, and for each column in use, a value
-- whose meaning the guessed type would change, and one whose spelling it would.
{% macro has_form(text, pattern) %}{{ render("matches", text, dialect.literal(pattern)) }}{% endmacro %}
{% macro first(text, pattern) %}min(case when {{ has_form(text, pattern) }} then {{ text }} end){% endmacro %}
{% set either = "^[-+]?[1-9][0-9]{0,2}[.][0-9]{3}$" %}
{% set fraction = "[.][0-9]*[1-9]" %}
{% set point_is_decimal %}
{% if file.decimal or file.likely_decimal == "." %}
{{ file.decimal != "," }}
{% else %}
false
{% for name, text in texts.items() if types[name] == "DOUBLE" %}
or bool_or({{ has_form(text, "[.]") }} and not {{ has_form(text, either) }})
{% endfor %}
{% endif %}
{% endset %}
select
    count(*) = (select count(*) from {{ guess }})
    {% for name, text in texts.items() if name in used %}
    ,
    {% if types[name] == "BIGINT" %}
    {{ first(text, "^0[0-9xb]|" ~ fraction) }}
    {% elif types[name] == "DOUBLE" %}
    coalesce(
        {{ first(text, "^0[0-9]+$") }},
        case when not ({{ point_is_decimal }}) then {{ first(text, either) }} end
    )
    {% elif types[name] == "BOOLEAN" %}
    -- F with no T is more likely female than false.
    case when count(distinct lower({{ text }})) = 1 then {{ first(text, "^[TtFfYyNn]$") }} end
    {% elif types[name] == "TIME" %}
    min(case when {{ cast("try_cast(" ~ text ~ " as time)", "text") }} <> {{ text }} then {{ text }} end)
    {% else %}
    null
    {% endif %}
    , {% if types[name] == "DOUBLE" %}{{ first(text, fraction ~ "0+$") }}{% else %}null{% endif %}

    {% endfor %}
from {{ sql(file.sql) }} as source
