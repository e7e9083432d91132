-- A term's weights, with a column for each class.
{% from "fast/wide/macros.sql" import weights_by_class with context %}
select
    feature, term,
    {{ weights_by_class() }}
from {{ ref("words/weights") }} as weights
group by feature, term
