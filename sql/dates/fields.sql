-- The year, month and day of such a date, as they are written. A date with no day means the first.
select
    orders.*,
    {% for date in side.written %}
    {% set order, first, middle, third = date.alias("order"), date.piece("first"), date.piece("second"), date.piece("third") %}
    case when {{ order }} in ('ymd', 'ym') then {{ first }} when {{ order }} = 'my' then {{ middle }} else {{ third }} end as {{ date.alias("year") }},
    case when {{ order }} in ('mdy', 'my') then {{ first }} when {{ order }} <> 'either' then {{ middle }} end as {{ date.alias("month") }},
    case {{ order }} when 'dmy' then {{ first }} when 'mdy' then {{ middle }} when 'ymd' then {{ third }} else '1' end as {{ date.alias("day") }}{{ comma(loop) }}
    {% endfor %}
from {{ ref("dates/orders", side.slug, side=side) }} as orders {{ render("optimization_fence") }}
