-- A place's weights in one fold's model, with a column for each class. They may be `relative` to
-- the first class's.
{% from "macros.sql" import of_class with context %}
select
    {% for class in classes %}
    coalesce({{ of_class("log_likelihood", class) }}{% if relative %} - {{ of_class("log_likelihood", classes[0]) }}{% endif %}, 0) as class_{{ class.number }},
    {% endfor %}
    place * {{ folds | length }} + fold as entry
from {{ ref("evaluate/stacked/places") }} as places
join {{ ref("evaluate/stacked/copies") }} as copies on copies.feature = places.feature
left join {{ ref("category/weights") }} as weights
    on weights.feature = copies.name and weights.match_key = places.match_key
group by place, fold
