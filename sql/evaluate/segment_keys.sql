-- A scored row, with the key of its segment: its value's, or for a moment its month, from January 1970.
{% from "derive/macros.sql" import whole with context %}
select
    scored.*,
    {% if dated %}
    {% set days = whole("nbsql_kept_2", day) %}
    {% set month %}({{ render("month", days) }} - 1){% endset %}
    -- The day is within three weeks of its month's middle in an average year, which settles the year.
    12 * {{ cast("floor((" ~ days ~ " - " ~ month ~ " * 30.4 - 15) / 365.2425 + 0.5)", "integer") }} + {{ month }} as segment_key,
    {{ cast("null", "text") }} as spelling
    {% else %}
    {% set text = cells.text("nbsql_kept_2", family) %}
    {{ cells.key(text) }} as segment_key, {{ render("binary", cells.spelling(text)) }} as spelling
    {% endif %}
from {{ ref("evaluate/scored") }} as scored
