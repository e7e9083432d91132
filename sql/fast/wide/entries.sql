-- The row, and for each feature with parents the number of its entry, as in dependent/entries.
select
    {% for lookup in wide.lookups if lookup.feature.parents %}
    {% set own, first = wide.family[lookup.feature.columns[0]], wide.family[lookup.feature.parents[0]] %}
    ({% for second in lookup.feature.parents[1:] %}{{ wide.family[second].key }} * {{ first.levels + 1 }} + {% endfor %}{{ first.key }}) * {{ own.levels }} + nullif({{ own.key }}, 0) as {{ lookup.key }},
    {% endfor %}
    keyed.*
from {{ ref("fast/wide/keys") }} as keyed {{ render("optimization_fence") }}
