-- A row of the source, with each input as it is there or as its transform works it out.
{% from "derive/macros.sql" import cycle, equal, moments, whole with context %}
{% from "related/macros.sql" import settled_sum with context %}
select
    {{ leading(carried) }}
    {% for field in fields.values() %}
    {% set input, cell, join = field.input, field.alias("input"), deriving.joins.get(field.input.related) %}
    {%+ if input in derived %}{% include "transforms/" ~ input.transform ~ ".sql" %}{% else %}{{ cell }}{% endif %} as {{ cell }}{{ comma(loop) }}
    {% endfor %}
from {{ moments(deriving.side) }} as own
{% for join in deriving.joins.values() %}
{% set totals, last = join.alias("totals"), join.alias("last") %}
{% if join.statistics %}
left join {{ ref("related/totals", join.slug, join=join) }} as {{ totals }}
    on {{ equal(totals, join.keys, "own", join.own_keys) }}{% if join.cutoff %} and {{ totals }}.nbsql_cutoff = {{ join.cutoff }}{% endif %}

{% endif %}
{% if join.copied %}
left join {{ ref("related/last", join.slug, join=join) }} as {{ last }}
    on {{ equal(last, join.keys, "own", join.own_keys) }}{% if join.cutoff %} and {{ last }}.nbsql_moment = {{ totals }}.{{ join.latest }}{% endif %}

{% endif %}
{% endfor %}
