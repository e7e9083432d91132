-- Each date in ISO 8601, with no zone. Years of two digits run from 1969 to 2068, as strptime's do.
{% from "dates/macros.sql" import is_name, joined, two_digits with context %}
select
    fields.*,
    {% for date in side.written %}
    {% set year, month = date.alias("year"), date.alias("month") %}
    {% set in_utc %}replace(replace(replace({{ date.alias("written") }}, 'Z', ''), '+00:00', ''), '+00', ''){% endset %}
    {{ render("try_number", date.alias("written")) }} as {{ date.alias("number") }},
    {% if side.spelt %}
    {% set century %}case when length({{ year }}) <> 2 then '' when {{ year }} < '69' then '20' else '19' end{% endset %}
    {% set place = render("offset", dialect.literal(months), render("start", month, "3")) %}
    {% set digits %}case when {{ is_name(month) }} then substr('01..02..03..04..05..06..07..08..09..10..11..12', {{ render("remainder", place, "48") }}, 2) else {{ two_digits(month) }} end{% endset %}
    case
        when {{ date.alias("pieces") }} is null then {{ in_utc }}
        else {{ joined([century, year, "'-'", digits, "'-'", two_digits(date.alias("day"))]) }}
    end as {{ date.alias("stamp") }}{{ comma(loop) }}
    {% else %}
    {{ in_utc }} as {{ date.alias("stamp") }}{{ comma(loop) }}
    {% endif %}
    {% endfor %}
from {{ ref("dates/fields" if side.spelt else "derive/cells", side.slug, side=side) }} as fields {{ render("optimization_fence") }}
