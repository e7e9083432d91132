-- A feature's level in one class, as it is spelt in the source, and its rows. Values are grouped as
-- they come, and only the groups are normalised.
{% from "macros.sql" import by_groups with context %}
{% set features = features_of("category") %}
{% set bundles = bundled(features) %}
with spellings as (
    {# Each grouping set holds a hash table of its own, so many features or few rows share one. #}
    {% if source.few or not supports("grouping_sets") %}
    select * from {{ ref("category/spellings", features=features, bundles=[]) }} as counted
    {% elif bundles %}
    select * from {{ ref("category/spellings", features=features, bundles=bundles) }} as counted
    {% else %}
    {# Taking a row apart costs the square of its columns, and each scan has to be planned. #}
    {% for some in features | batch([64, features | length // 12 + 1] | max) %}
    select * from {{ ref("category/spellings", loop.index, features=some, bundles=[]) }} as counted
    {% if not loop.last %}
    union all
    {% endif %}
    {% endfor %}
    {% endif %}
),

-- The test of tally stops a planner from moving the key, with its filter, to before the grouping.
keyed as (
    select spellings.*, case when tally > 0 then {{ cells.key("value") }} end as value_key from spellings
    {{ render("optimization_fence") }}
)

select
    {{ by_groups() }}feature,
    {{ cells.level("value_key") }} as value_key,
    case when value_key is not null then {{ cells.spelling("value") }} end as value,
    keyed.value as written,
    tally,
    n
from keyed
where {{ cells.level("value_key") }} is not null
