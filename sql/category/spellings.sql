-- A value of a feature, just as the source has it, in one class, and its rows. `bundles` are sets
-- of features with few combinations of levels, which are counted together first: each row then
-- visits fewer hash tables. Without them, each row is taken apart into a row for each feature.
{% from "macros.sql" import by_groups, unpivot, weighted_count with context %}
{% macro field(feature) %}{{ fields[feature.columns[0]].alias("level") }}{% endmacro %}
{% macro spelt(feature) %}{{ fields[feature.columns[0]].level_text(field(feature)) }}{% endmacro %}
with levels as {{ render("not_materialized") }} (
    select
        {{ by_groups() }}
        {% if weight %}
        {{ weight.value }},
        {% endif %}
        {% for feature in features %}
        {{ fields[feature.columns[0]].level }} as {{ field(feature) }}{% if not loop.last %},{% endif %}

        {% endfor %}
    from {{ ref("read/rows") }} as each_row
){% if bundles %},

combinations as (
    {% set sets %}{% for bundle in bundles %}({{ by_groups() }}{% for feature in bundle %}{{ field(feature) }}{% if not loop.last %}, {% endif %}{% endfor %}){% if not loop.last %}, {% endif %}{% endfor %}{% endset %}
    select
        {{ by_groups() }}
        {% for feature in features %}
        {{ field(feature) }},
        {% endfor %}
        case
            {% for bundle in bundles %}
            when grouping({{ field(bundle[0]) }}) = 0 then {{ loop.index }}
            {% endfor %}
        end as bundle,
        count(*) as tally,
        {{ weighted_count() }} as n
    from levels
    group by {{ render("grouping_sets", sets) }}
)

select {{ by_groups() }}feature, value, sum(tally) as tally, sum(n) as n
from (
    {% call(feature) unpivot(sql("combinations"), groups + ["bundle", "tally", "n"], features) %}{{ spelt(feature) }}{% endcall %}

) as observations
where case bundle
    {% for bundle in bundles %}
    when {{ loop.index }} then feature in ({{ bundle | map(attribute="name") | list }})
    {% endfor %}
end
{% else %}


select {{ by_groups() }}feature, value, count(*) as tally, {{ weighted_count() }} as n
from (
    {% call(feature) unpivot(sql("levels"), groups + ([weight.value] if weight else []), features) %}{{ spelt(feature) }}{% endcall %}

) as observations
{% endif %}
group by {{ by_groups() }}feature, value
