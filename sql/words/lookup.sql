-- A term's weights, with a column for each class.
{% from "macros.sql" import of_each_class with context %}
select
    {% for class in classes %}
    {{ of_each_class("log_likelihood", class) }} as class_{{ class.number }},
    {% endfor %}
    feature,
    term
from {{ ref("words/weights") }} as weights
group by feature, term
