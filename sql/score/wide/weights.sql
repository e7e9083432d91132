-- A key of a feature that has no constants, with its weight in each class. A kind's features share
-- this step, since each column of it has to be planned.
{% from "macros.sql" import of_each_class with context %}
select
    {% for class in classes %}
    {{ of_each_class("log_likelihood", class) }} as class_{{ class.number }},
    {% endfor %}
    feature,
    {{ sql(key) }}
from {{ ref(kind + "/weights") }} as weights
where feature in ({{ features_of(kind) | map(attribute="name") | reject("in", constants) | list }})
group by feature, {{ sql(key) }}
