-- A key of a feature that has too many weights to write out, with its weight in each class. A kind's
-- features share this step, since each column of it has to be planned.
{% from "fast/wide/macros.sql" import weights_by_class with context %}
{% set key = sql("entry" if kind == "dependent" else "match_key") %}
select
    feature, {{ key }} as level,
    {{ weights_by_class() }}
from {{ ref(kind + "/weights") }} as weights
where feature in ({{ wide.lookups | selectattr("feature.kind", "eq", kind) | rejectattr("weights") | map(attribute="feature.name") | list }})
group by feature, {{ key }}
