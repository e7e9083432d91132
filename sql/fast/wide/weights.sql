-- What each {{ sql("entry" if lookup.feature.parents else "level") }} of this feature adds to each class's score.
{% if lookup.weights %}
{{ values(lookup.rows, heading) }}
{% else %}
select level, {{ aliases(classes, "for") }}
from {{ ref("fast/wide/stored_weights", lookup.feature.kind, kind=lookup.feature.kind) }} as weights
where feature = {{ lookup.feature.name }}
{% endif %}
