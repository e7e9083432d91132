-- A feature's level in one class, as it is spelt in the source, and its rows. Values are grouped as
-- they come, and only the groups are normalised.
{% from "macros.sql" import by_groups, unpivot, weighted_count with context %}
{% set features = features_of("category") %}
{% macro field(feature) %}{{ fields[feature.columns[0]].alias("level") }}{% endmacro %}
{% macro spelt(feature) %}{{ fields[feature.columns[0]].level_text(field(feature)) }}{% endmacro %}
with levels as {{ say("anew") }} (
    select
        {{ by_groups() }}{% if weight %}{{ weight.value }},{% endif %}

        {% for feature in features %}
        {{ fields[feature.columns[0]].level }} as {{ field(feature) }}{% if not loop.last %},{% endif %}

        {% endfor %}
    from {{ ref("read/rows") }} as each_row
),

{# Each grouping set holds a hash table of its own, so many features or few rows share one. #}
{% set bundles = bundled(features) %}
{% set in_sets = has("grouping_sets") and not source.few and bundles | length <= 32 %}
{% if in_sets %}
-- Features with few levels are counted together first: each row then visits fewer hash tables.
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
    group by {{ say("grouping_sets", sets) }}
),

spellings as (
    select {{ by_groups() }}feature, value, sum(tally) as tally, sum(n) as n
    from (
        {% call(feature) unpivot(sql("combinations"), groups + ["bundle", "tally", "n"], features) %}{{ spelt(feature) }}{% endcall %}

    ) as observations
    where case bundle
        {% for bundle in bundles %}
        when {{ loop.index }} then feature in ({{ bundle | map(attribute="name") | list }})
        {% endfor %}
    end
    group by {{ by_groups() }}feature, value
),
{% else %}
spellings as (
    select {{ by_groups() }}feature, value, count(*) as tally, {{ weighted_count() }} as n
    from (
        {% call(feature) unpivot(sql("levels"), groups + ([weight.value] if weight else []), features) %}{{ spelt(feature) }}{% endcall %}

    ) as observations
    group by {{ by_groups() }}feature, value
),
{% endif %}

-- The test of tally stops a planner from moving the key, with its filter, to before the grouping.
keyed as (
    select spellings.*, case when tally > 0 then {{ cells.key("value") }} end as value_key from spellings
    {{ say("fence") }}
)

select
    {{ by_groups() }}feature,
    {{ cells.level("value_key") }} as value_key,
    case when value_key is not null then {{ cells.spelling("value") }} end as value,
    tally,
    n
from keyed
where {{ cells.level("value_key") }} is not null
