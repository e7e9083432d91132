-- Each date that is not in ISO 8601, taken apart: three fields, then the clock and the zone.
select
    cells.*,
    {% for date in side.written %}
    case when not {{ render("matches", date.alias("written"), dialect.literal(iso)) }} then {{ date.pieces }} end as {{ date.alias("pieces") }}{{ comma(loop) }}
    {% endfor %}
from {{ ref("derive/cells", side.slug, side=side) }} as cells {{ render("optimization_fence") }}
