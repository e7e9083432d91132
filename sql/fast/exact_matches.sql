-- How many new rows have a value for a feature, provided that each is spelt as the model has it.
-- Null otherwise. That is the usual case, and shows without grouping or normalising any value.
select
    {% for lookup in lookups %}
    {% if lookup.cuts %}
    count({{ lookup.field.value }}){{ comma(loop) }}
    {% else %}
    {% set text = lookup.field.level_text(lookup.field.level) %}
    {% set found = render("hashed_listed" if lookup.hashed else "listed", dialect.literal(lookup.items), text) %}
    case when count({{ found }}) = count({{ text }}) then count({{ text }}) end{{ comma(loop) }}
    {% endif %}
    {% endfor %}
from {{ ref("read/rows") }} as each_row
