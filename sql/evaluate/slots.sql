-- A bucket's fold, under one number for its label and itself. A table with such dense keys is joined
-- without hashing.
{% from "evaluate/macros.sql" import slot with context %}
select {{ slot("bucket", "nbsql_class") }} as slot, fold, stratum
from {{ ref("evaluate/buckets") }} as buckets
