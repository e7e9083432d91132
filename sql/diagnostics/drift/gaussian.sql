-- How many new rows have a value for a number. No number is unseen.
{% set measured = fields_of(*features.gaussian + features.histogram) %}
with tallies as (
    select {% for field in measured %}count({{ field.value }}) as {{ field.alias("tally") }}{{ comma(loop) }} {% endfor %}

    from {{ ref("read/rows") }} as each_row
)

select feature, value as present, value as observed, 0 as unseen, {{ cast("null", "text") }} as example
from (
    {{ unpivot(sql("tallies"), [], by_name(measured, aliases(measured, "tally"))) }}
) as named
