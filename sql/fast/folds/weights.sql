-- Stands in for every wide/weights: an item of a category in one fold's model, under one number.
-- A join on such a dense range costs DuckDB very little.
with items (feature, match_key, item_number) as (
    {{ values(items) }}
)

select
    {% for class in classes %}
    coalesce({{ of_class("log_likelihood", class) }}, 0) as {{ class.alias("for") }},
    {% endfor %}
    item_number * {{ folds | length }} + fold as level
from items
join {{ ref("fast/folds/copies") }} as copies on copies.feature = items.feature
left join {{ ref("category/weights") }} as weights on weights.feature = copies.name and weights.match_key = items.match_key
group by item_number, fold
