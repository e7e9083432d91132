-- Stands in for category/wide when all folds are scored at once: the row, and for each class the sum
-- of its categories' weights in its own fold's model. Every row finds an entry, if only one of zeros.
{% from "macros.sql" import place_among with context %}
with placed as (
    select
        {% for feature in features_of("category") %}
        {% set field = fields[feature.columns[0]] %}
        {% set place = place_among(dialect.literal(levels[feature.name]), field) %}
        {{ starts[feature.name] }} + nbsql_fold + {{ folds }} * coalesce({{ place }}, 0) as nbsql_entry_{{ loop.index }},
        {% endfor %}
        each_row.*
    from {{ ref("read/rows") }} as each_row
)

{% set numbers = range(1, levels | length + 1) | list %}
select
    {% for class in classes %}
    {%+ call(number) added(numbers) %}weights_{{ number }}.class_{{ class.number }}{% endcall %} as nbsql_category_{{ class.number }},
    {% endfor %}
    placed.*
from placed
{% for number in numbers %}
join {{ weights }} as weights_{{ number }} on weights_{{ number }}.entry = nbsql_entry_{{ number }}
{% endfor %}
