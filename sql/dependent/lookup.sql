-- One feature's weights by entry, with a column for each class.
{% from "macros.sql" import of_each_class with context %}
{% if feature.name in constants %}
with weights (entry{% for class in classes %}, class_{{ class.number }}{% endfor %}) as (
    values
    {% for numbers in constants[feature.name].values() %}
        ({{ loop.index }}, {{ numbers }}){% if not loop.last %},{% endif %}

    {% endfor %}
)

select * from weights
{% else %}
select
    {% for class in classes %}
    {{ of_each_class("log_likelihood", class) }} as class_{{ class.number }},
    {% endfor %}
    entry
from {{ ref("dependent/weights") }} as weights
where feature = {{ feature.name }}
group by entry
{% endif %}
