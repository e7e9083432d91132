-- Which field of such a date is which, and its seconds since midnight in UTC. A date that does not
-- show which is the day has its column's order, if that is known.
{% from "dates/macros.sql" import is_name, number with context %}
select
    pieces.*,
    {% for date in side.written %}
    {% set first, middle, third = date.piece("first"), date.piece("second"), date.piece("third") %}
    {% set hours, zone = number(date.piece("hour")), date.piece("zone") %}
    {% set seconds %}replace({{ date.piece("seconds") }}, ',', '.'){% endset %}
    case
        when {{ date.alias("pieces") }} is null or {{ first }} = '' then null
        when {{ third }} = '' then case
            when {{ render("try_number", date.alias("written")) }} is not null then null
            when length({{ first }}) = 4 and not {{ is_name(first) }} then 'ym'
            when length({{ middle }}) = 4 then 'my'
        end
        when {{ is_name(first) }} then 'mdy'
        when length({{ first }}) = 4 then 'ymd'
        when {{ is_name(middle) }} then 'dmy'
        when {{ is_name(third) }} then null
        {% if date.order %}
        else {{ date.order }}
        {% else %}
        when {{ number(first) }} > 12 or {{ number(first) }} = {{ number(middle) }} then 'dmy'
        when {{ number(middle) }} > 12 then 'mdy'
        else 'either'
        {% endif %}
    end as {{ date.alias("order") }},
    3600 * coalesce(case {{ date.piece("half") }}
        when '' then {{ hours }}
        when 'a' then case when {{ hours }} = 12 then 0 else {{ hours }} end
        when 'p' then case when {{ hours }} < 12 then 12 else 0 end + {{ hours }}
    end, 0)
        + 60 * coalesce({{ number(date.piece("minute")) }}, 0)
        + coalesce({{ number(seconds) }}, 0)
        - 3600 * coalesce({{ number(zone) }}, 0)
        - case when {{ zone }} like '-%' then -60 else 60 end * coalesce({{ number(date.piece("zone_minutes")) }}, 0)
        as {{ date.alias("clock") }}{{ comma(loop) }}
    {% endfor %}
from {{ ref("dates/pieces", side.slug, side=side) }} as pieces {{ render("optimization_fence") }}
