-- Each date as a moment: microseconds since 1970 in UTC. A bare number counts a spreadsheet's days
-- or, by its size, Unix's seconds or a part of one.
select
    stamps.*,
    {% for date in side.written %}
    {% set written, stamp = date.alias("written"), date.alias("stamp") %}
    {% set number = date.alias("number") %}
    {% set from_days %}round(({{ number }} - 25569) * 86400000){% endset %}
    {% set from_unix %}round({{ number }} * case when abs({{ number }}) < 1e11 then 1e6 when abs({{ number }}) < 1e14 then 1e3 when abs({{ number }}) < 1e17 then 1 else 1e-3 end){% endset %}
    {% set from_stamp %}case when {{ stamp }} like '____-__-__%' then {{ render("moment", stamp) }} end{% if side.spelt %} + {{ cast("round(" ~ date.alias("clock") ~ " * " ~ second ~ ")", "integer") }}{% endif %}{% endset %}
    coalesce(
        {{ from_stamp }},
        case
            when {{ date.is_missing }} then null
            when abs({{ number }}) < 1e7 then 1000 * {{ cast(from_days, "integer") }}
            when abs({{ number }}) between 1e8 and 9e18 then {{ cast(from_unix, "integer") }}
            {% if strict and supports("fail") %}
            {# Not every engine's coalesce stops at its first value. #}
            when {{ from_stamp }} is null then {{ render("fail", render("concat", dialect.literal("nbsql: not a date, or one whose day and month are in doubt, in " + date.name + ": "), written)) }}
            {% endif %}
        end
    ) as {{ date.alias("moment") }}{{ comma(loop) }}
    {% endfor %}
from {{ ref("dates/stamps", side.slug, side=side) }} as stamps {{ render("optimization_fence") }}
