-- A label, as it is spelt, in one fold. Rows are counted by this one number, not by the two.
select distinct stratum as nbsql_stratum, nbsql_class, fold as nbsql_fold from {{ ref("evaluate/buckets") }} as buckets
