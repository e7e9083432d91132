-- A count that is to be added or taken out, under the model's own names and keys: true and false
-- land on a feature, a parent or a label that was trained on yes and no, and the reverse.
{% macro own_name(column) %}{{ case_of(column, renamed, sql(column)) }}{% endmacro %}
{% set children = features.dependent %}
with named as (
    select
        kind,
        {{ own_name("feature") }} as feature,
        parent_1,
        parent_2,
        case when feature = {{ counts_feature }} then {{ own_name("value_key") }} else value_key end as value_key,
        case when feature <> {{ counts_feature }} then value end as value,
        class_key, tally, n, mean, m2
    from {{ ref("new") }} as parts
    where class_key is not null
),

{% if children %}
lineage (child, own_column, first_parent, second_parent) as ({{ values(lineage(children)) }}),

{% endif %}
-- Another model may have its own keys for +1 and 1.50, so those are made again.
numerals as (
    select feature, value_key, min(case
        {% for column in (spec.label,) + spec.inputs if column.fractional %}
        when feature = {{ column.name }} then {{ cells.level_text("value", "text", column) }}
        {% endfor %}
        when value like '+%' then value
    end) as numeral
    from named
    where kind in ('category', 'class')
    group by feature, value_key
),

rekeyed as (
    select feature, value_key as their_key, coalesce({{ cells.key("numeral") }}, value_key) as own_key from numerals
),

synonyms as (
    select rekeyed.feature, their_key as match_key, coalesce(matches.value_key, own_key) as value_key
    from rekeyed
    left join (
        select * from {{ ref("category/matches") }} as levels union all select * from {{ ref("classes/matches") }} as labels
    ) as matches on matches.feature = rekeyed.feature and matches.match_key = own_key
    where coalesce(matches.value_key, own_key) <> their_key
)

select
    kind,
    named.feature,
    {% if children %}
    coalesce(first_parents.value_key, parent_1) as parent_1,
    coalesce(second_parents.value_key, parent_2) as parent_2,
    {% else %}
    parent_1,
    parent_2,
    {% endif %}
    coalesce(levels.value_key, named.value_key) as value_key,
    value,
    coalesce(labels.value_key, class_key) as class_key,
    tally, n, mean, m2
from named
left join synonyms as labels on labels.feature = {{ spec.target }} and labels.match_key = named.class_key
{% if children %}
left join lineage on child = named.feature
left join synonyms as first_parents on first_parents.feature = first_parent and first_parents.match_key = parent_1
left join synonyms as second_parents on second_parents.feature = second_parent and second_parents.match_key = parent_2
{% endif %}
left join synonyms as levels
    on levels.feature = {{ sql("coalesce(own_column, named.feature)" if children else "named.feature") }}
    and levels.match_key = named.value_key
