-- The results alone, for a row that was scored on its evidence and decided.
select {{ listing(outputs) }}
from {{ ref("score/scored") }} as scored
where nbsql_blank + nbsql_impossible + case when nbsql_prediction is null then 1 else 0 end = 0
