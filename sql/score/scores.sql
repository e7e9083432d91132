-- Naive Bayes itself. A row's score for a class is ln P(class) + Σ ln P(value | class).
select
    nbsql_row,
    class_key,
    sum(log_likelihood) as score,
    max(case when feature <> '(prior)' and log_likelihood <> 0 then 1 else 0 end) as has_evidence
from {{ ref("score/evidence") }} as evidence
group by nbsql_row, class_key
