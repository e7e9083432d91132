-- As the step's definition, with a grouping set for each feature, so that no row is taken apart.
{% for batch in batches[step] %}
{% set outputs = ["value", "parent_1", "parent_2"] if batch[0].parents else ["value"] %}
{% macro column(feature, index) %}nbsql_level_{{ sql(slug(feature)) }}__{{ index }}{% endmacro %}
{% macro columns(feature) %}{% for field in fields_of(feature) %}, {{ column(feature, loop.index0) }}{% endfor %}{% endmacro %}
{% set sets %}{% for feature in batch %}({{ groups }}{{ columns(feature) }}){{ comma(loop) }} {% endfor %}{% endset %}
select
    {{ groups }},
    case
        {% for feature in batch %}
        when grouping({{ column(feature, 0) }}) = 0 then {{ feature.name }}
        {% endfor %}
    end as feature,
    {% for output in outputs %}
    {% set index = loop.index0 %}
    case
        {% for feature in batch %}
        {% set own = fields_of(feature) %}
        when grouping({{ column(feature, 0) }}) = 0 then {{ own[index].level_text(column(feature, index)) if own[index:] else "" }}
        {% endfor %}
    end as {{ sql(output) }},
    {% endfor %}
    count(*) as tally, {{ weighted_count }} as n
from (
    select
        {% for feature in batch %}
        {% for field in fields_of(feature) %}
        {{ field.alias("level") }} as {{ column(feature, loop.index0) }},
        {% endfor %}
        {% endfor %}
        {{ groups_and_weight }}
    from (
        select {% for field in fields_of(*batch) %}{{ field.level }} as {{ field.alias("level") }}, {% endfor %}{{ groups_and_weight }}
        from {{ ref("read/rows") }} as each_row
    ) as each_row
    {# A column that is in several sets must stay several columns, or PostgreSQL takes it for null in some. #}
    {% if batch[0].parents %}{{ render("optimization_fence") }}{% endif %}

) as levels
group by {{ render("grouping_sets", sets) }}
{{ union_all(loop) }}
{% endfor %}
