-- How many rows got the priors: because nothing in them was known, or every class was ruled out.
select coalesce(sum(nbsql_blank), 0), coalesce(sum(nbsql_impossible), 0)
from {{ ref("score/scored") }} as scored
