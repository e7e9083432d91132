{% from "derive/macros.sql" import equal with context %}
{% if join.link.crowded %}
{% set windows = join.statistics | map(attribute="window") | unique | list %}
-- As related/totals, from running totals: each related row is then read once, however many cut-offs its key has.
select
    {% for group in join.groups %}window_1.{{ group }} as {{ group }}, {% endfor %}{{ join.statistics.values() | list }}
{% for window in windows %}
{{ sql("from" if loop.first else "join") }} {{ ref("fast/related/running", join.slug ~ "_" ~ (window or "all"), join=join, window=window) }} as window_{{ loop.index }}
{%- if not loop.first %} on {{ equal("window_" ~ loop.index, join.groups, "window_1") }}{% endif %}

{% endfor %}
{% else %}
select * from {{ definition(step, join.slug ~ "_joined", join=join) }} as totals
{% endif %}
