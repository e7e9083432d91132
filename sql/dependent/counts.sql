-- A feature's level beside its parents' levels in one class, and its rows. A missing parent is '',
-- so that the counts with fewer parents are sums of these.
{% from "macros.sql" import by_groups, weighted_count with context %}
{% from "dependent/macros.sql" import family with context %}
{% set features = features_of("dependent") %}
{# Grouping sets spare a copy of the rows. For a sample, that copy is cheaper than their plan. #}
{% set in_one_scan = supports("grouping_sets") and sampled is not defined %}
{% set places = ["value", "parent_1", "parent_2"] %}
{% macro grouped(feature) %}{{ by_groups() }}{% for name in feature.columns + feature.parents %}{{ fields[name].alias("level") }}{% if not loop.last %}, {% endif %}{% endfor %}{% endmacro %}
{% macro within(feature) %}{% for name in feature.columns + feature.parents %}grouping({{ fields[name].alias("level") }}){% if not loop.last %} + {% endif %}{% endfor %} = 0{% endmacro %}
{% macro spelt(feature, ordinal) %}
{% set name = (feature.columns + feature.parents + (none,))[ordinal] %}
{{ fields[name].level_text(fields[name].alias("level")) if name else "" }}
{%- endmacro %}
with levels as {{ render("not_materialized" if in_one_scan else "materialized") }} (
    select
        {% call(field) family() %}
        {{ field.level }} as {{ field.alias("level") }},
        {% endcall %}
        {{ groups + ([weight.value] if weight else []) }}
    from {{ ref("read/rows") }} as each_row
),

spellings as (
{% if in_one_scan %}
    {# A set with one parent lies within sets with two, so those are recognised first. #}
    {% for batch in ((features | selectattr("parents.1", "defined") | list) + (features | rejectattr("parents.1", "defined") | list)) | batch(32) %}
    {% set sets %}{% for feature in batch %}({{ grouped(feature) }}){% if not loop.last %}, {% endif %}{% endfor %}{% endset %}
    select
        {{ by_groups() }}
        case
            {% for feature in batch %}
            when {{ within(feature) }} then {{ feature.name }}
            {% endfor %}
        end as feature,
        {% for ordinal in places %}
        {% set index = loop.index0 %}
        case
            {% for feature in batch %}
            when {{ within(feature) }} then {{ spelt(feature, index) }}
            {% endfor %}
        end as {{ sql(ordinal) }},
        {% endfor %}
        count(*) as tally,
        {{ weighted_count() }} as n
    from levels
    group by {{ render("grouping_sets", sets) }}
    {% if not loop.last %}
    union all
    {% endif %}
    {% endfor %}
{% else %}
    {% for feature in features %}
    select
        {{ by_groups() }}{{ feature.name }} as feature,
        {% for ordinal in places %}
        {{ spelt(feature, loop.index0) }} as {{ sql(ordinal) }},
        {% endfor %}
        count(*) as tally,
        {{ weighted_count() }} as n
    from levels
    group by {{ grouped(feature) }}
    {% if not loop.last %}
    union all
    {% endif %}
    {% endfor %}
{% endif %}
),

-- Normalising is costly, so each spelling is normalised once.
level_keys as {{ render("materialized") }} (
    select spelling, coalesce({{ cells.level(cells.key("spelling")) }}, '') as level_key
    from (
        {% for ordinal in places %}
        select {{ render("binary", "coalesce(" + ordinal + ", '')") }} as spelling from spellings
        {% if not loop.last %}
        union
        {% endif %}
        {% endfor %}
    ) as seen
)

select
    {{ by_groups() }}spellings.feature,
    firsts.level_key as parent_1,
    case when second_parent = '' then '' else seconds.level_key end as parent_2,
    own.level_key as value_key,
    tally,
    n
from spellings
join {{ ref("dependent/parents") }} as terms on terms.feature = spellings.feature
join level_keys as own on own.spelling = coalesce(value, '')
join level_keys as firsts on firsts.spelling = coalesce(parent_1, '')
join level_keys as seconds on seconds.spelling = coalesce(parent_2, '')
where own.level_key <> ''
