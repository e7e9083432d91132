-- One feature's weights by key, with a column for each class.
{% from "macros.sql" import of_each_class with context %}
{% if feature.name in constants %}
with weights (match_key{% for class in classes %}, class_{{ class.number }}{% endfor %}) as (
    values
    {% for item, numbers in constants[feature.name].items() %}
        ({{ item }}, {{ numbers }}){% if not loop.last %},{% endif %}

    {% endfor %}
)

select * from weights
{% else %}
select
    {% for class in classes %}
    {{ of_each_class("log_likelihood", class) }} as class_{{ class.number }},
    {% endfor %}
    match_key
from {{ ref("category/weights") }} as weights
where feature = {{ feature.name }}
group by match_key
{% endif %}
