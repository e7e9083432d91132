-- The empty term, which marks a row that has a value for a feature at all.
{% for feature in features.words %}
select {{ groups_and_weight }}, {{ feature.name }} as feature, '' as term, {{ 1.0 }} as times
from {{ ref("read/rows") }} as each_row
where {{ any_present(fields_of(feature)) }}
{{ union_all(loop) }}
{% endfor %}
