-- The counts of a live model as parts, with the case of more letters folded than its own SQL folds.
{% macro key(column) %}case when kind in ('category', 'dependent') then {{ cells.folded(column) }} else {{ sql(column) }} end as {{ sql(column) }}{% endmacro %}
select
    kind,
    feature,
    {{ cells.folded("parent_1") }} as parent_1,
    {{ cells.folded("parent_2") }} as parent_2,
    {{ key("value_key") }},
    value, class_key, tally, n, mean, m2
from {{ ref("counts") }} as counts
