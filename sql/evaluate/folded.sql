-- A labelled row of the source, with its fold.
{% from "evaluate/macros.sql" import bucket with context %}
select source.*, buckets.fold as nbsql_fold
from {{ ref("evaluate/numbered") }} as source
join {{ ref("evaluate/periods" if in_time else "evaluate/buckets") }} as buckets on buckets.bucket = {{ bucket() }}
{% if not (group or in_time) %}
    and buckets.nbsql_class = {{ target }}
{% endif %}
