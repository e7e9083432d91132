-- A label as a user typed it, and the class that it names, if any.
with typed (label) as (
    values {% for label in labels %}({{ label }}){% if not loop.last %}, {% endif %}{% endfor %}

)

select label, value_key
from typed
left join {{ ref("category/matches") }} as matches
    on matches.feature = {{ spec.target }} and matches.match_key = {{ cells.class_key(cells.level_text("label", "text", spec.label)) }}
