-- How many new rows have a value for a number. No number is unseen.
{% from "macros.sql" import unpivot with context %}
{% set features = features_of("gaussian", "histogram") %}
with tallies as (
    select
        {% for feature in features %}
        {% set field = fields[feature.columns[0]] %}
        count({{ field.value }}) as {{ field.alias("tally") }}{% if not loop.last %},{% endif %}

        {% endfor %}
    from {{ ref("read/rows") }} as each_row
)

select feature, value as present, value as observed, 0 as unseen, {{ cast("null", "text") }} as example
from (
    {% call(feature) unpivot(sql("tallies"), [], features) %}{{ fields[feature.columns[0]].alias("tally") }}{% endcall %}

) as named
