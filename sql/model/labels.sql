-- A label as a user typed it, and the class that it names, if any.
with typed (label) as ({{ values(labels | batch(1)) }})

select label, value_key
from typed
left join {{ ref("classes/matches") }} as matches
    on matches.match_key = {{ cells.class_key(cells.level_text("label", "text", spec.label)) }}
