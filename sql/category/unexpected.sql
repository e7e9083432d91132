-- A feature that was counted by codes, and met a spelling that has none.
{% set features = features_of("category") %}
{% set coded = features | selectattr("columns.0", "in", expected) | map(attribute="name") | list %}
select distinct feature
from {{ ref("category/spellings", features=features, bundles=bundled(features)) }} as spellings
where value is null and feature in ({{ coded }})
