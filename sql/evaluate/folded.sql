-- A labelled row of the source, with its fold.
{% from "evaluate/macros.sql" import bucket, slot with context %}
select source.*, buckets.fold as nbsql_fold{% if not group %}, buckets.stratum as nbsql_stratum{% endif %}

from {{ ref("evaluate/numbered") }} as source
{% if group %}
join {{ ref("evaluate/buckets") }} as buckets on buckets.bucket = {{ bucket() }}
{% elif spellings %}
join {{ ref("evaluate/slots") }} as buckets on buckets.slot = {{ slot(bucket(), target) }}
{% else %}
join {{ ref("evaluate/buckets") }} as buckets on buckets.bucket = {{ bucket() }} and buckets.nbsql_class = {{ target }}
{% endif %}
