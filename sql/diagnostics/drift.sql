-- How new rows differ from those of training, by feature, with the faults in their numbers.
select 'rows' as remark, {{ cast("null", "text") }} as feature, count(*) as present, 0 as observed, 0 as unseen, {{ cast("null", "text") }} as example
from {{ ref("read/rows") }} as each_row
{% for kind in kinds if exists("diagnostics/drift/" + kind.name) %}
union all
select 'seen', feature, present, observed, unseen, example from {{ ref("diagnostics/drift/" + kind.name) }} as drift
{% endfor %}
{% if watched %}
union all
select 'fault', feature, tally, 0, 0, fault from {{ ref("read/faults") }} as faults
{% endif %}
