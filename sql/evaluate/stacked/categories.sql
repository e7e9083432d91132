-- Stands in for category/wide: the row, and for each class the sum of its categories' weights in
-- its own fold's model. These are the rows that were counted, so no value needs normalising: one
-- that is not listed is missing.
{% from "macros.sql" import place_as_spelt with context %}
{% set hashed = worth_hashing(item_places, item_places) %}
with placed as (
    select
        {% for feature in features_of("category") %}
        {% set field, places = fields[feature.columns[0]], item_places[feature.name] %}
        {% set items = places | list %}
        {% set starts %}{% for item in items %}{{ cast(dialect.literal(places[item] * folds | length), "integer") if loop.first else places[item] * folds | length }}{% if not loop.last %}, {% endif %}{% endfor %}{% endset %}
        {% set start = render("at", starts, place_as_spelt(dialect.literal(items), field, feature.name in hashed)) %}
        {# GREATEST passes over a null as COALESCE would, and is worked out on a dictionary. #}
        nbsql_fold + {{ greatest([start, dialect.literal(places[""] * folds | length)]) }} as nbsql_entry_{{ loop.index }},
        {% endfor %}
        each_row.*
    from {{ ref("read/rows") }} as each_row
)

{% set numbers = range(1, item_places | length + 1) | list %}
select
    {% for class in classes %}
    {%+ call(number) added([] if relative and loop.first else numbers) %}weights_{{ number }}.class_{{ class.number }}{% endcall %} as nbsql_category_{{ class.number }},
    {% endfor %}
    placed.*
from placed
{% for number in numbers %}
join {{ entries }} as weights_{{ number }} on weights_{{ number }}.entry = nbsql_entry_{{ number }}
{% endfor %}
