-- A feature's value beside its parents' values in one class, and how many rows have them.
with levels as {{ render("materialized") }} (
    select {{ groups_and_weight }}{% for field in family %}, {{ field.level }} as {{ field.alias("level") }}{% endfor %}

    from {{ ref("read/rows") }} as each_row
)

{% for feature in features.dependent %}
{% set own = fields_of(feature) %}
select
    {{ groups }}, {{ feature.name }} as feature,
    {% for column in ["value", "parent_1", "parent_2"] %}
    {{ own[loop.index0].level_text(own[loop.index0].alias("level")) if loop.index <= own | length else "" }} as {{ sql(column) }},
    {% endfor %}
    count(*) as tally, {{ weighted_count }} as n
from levels
group by {{ groups }}, {{ aliases(own, "level") }}
{{ union_all(loop) }}
{% endfor %}
