-- A label as it is spelt in the source, and its rows.
{% from "macros.sql" import by_groups, weighted_count with context %}
{% if expected %}
{# One category's spellings, null among them, add up to every row, which spares a scan. #}
{% set features = features_of("category") %}
select {{ by_groups() }}sum(tally) as tally, sum(n) as n
from {{ ref("category/spellings", features=features, bundles=bundled(features)) }} as spellings
where feature = {{ features[0].name }}
{% else %}
select {{ by_groups() }}count(*) as tally, {{ weighted_count() }} as n
from {{ ref("read/rows") }} as each_row
{% endif %}
group by {{ groups }}
