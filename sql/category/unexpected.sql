-- A feature that was counted by codes, and met a spelling or a label that has none.
{% set features = features_of("category") %}
{% set coded = features | selectattr("columns.0", "in", expected) | map(attribute="name") | list %}
select distinct feature
from {{ ref("category/spellings", features=features, bundles=bundled(features)) }} as spellings
where false
    {% if coded %}
    or value is null and feature in ({{ coded }})
    {% endif %}
    {% if spec.target in expected and not strata %}
    or nbsql_class is null
    {% endif %}
