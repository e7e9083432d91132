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

spellings as (
{# Each grouping set holds a hash table of its own, so many features or few rows share one. #}
{% if has("grouping_sets") and not source.few and features | length <= 32 %}
    {% set sets %}{% for feature in features %}({{ by_groups() }}{{ field(feature) }}){% if not loop.last %}, {% endif %}{% endfor %}{% endset %}
    select
        {{ by_groups() }}
        case
            {% for feature in features %}
            when grouping({{ field(feature) }}) = 0 then {{ feature.name }}
            {% endfor %}
        end as feature,
        coalesce({% for feature in features %}{{ spelt(feature) }}, {% endfor %}null) as value,
        count(*) as tally,
        {{ weighted_count() }} as n
    from levels
    group by {{ say("grouping_sets", sets) }}
{% else %}
    select {{ by_groups() }}feature, value, count(*) as tally, {{ weighted_count() }} as n
    from (
        {% call(feature) unpivot(sql("levels"), groups + ([weight.value] if weight else []), features) %}{{ spelt(feature) }}{% endcall %}

    ) as observations
    group by {{ by_groups() }}feature, value
{% endif %}
),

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
