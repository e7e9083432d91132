-- P(class | row) = exp(score) / Σ exp(score). Taking off the best score first keeps exp in range.
-- A row that every class rules out gets the priors.
with scores as (
    select scores.*, class, class_number, priors.probability as prior, max(score) over (partition by nbsql_row) as best
    from {{ ref("score/scores") }} as scores
    join {{ ref("classes/priors") }} as priors on priors.class_key = scores.class_key
),

shares as (
    select scores.*, case when best < {{ impossible }} then prior else {{ exp("score - best") }} end as share
    from scores
)

select
    nbsql_row, class_key, class, class_number, score, has_evidence,
    case when best < {{ impossible }} then 1 else 0 end as impossible,
    share / sum(share) over (partition by nbsql_row) as probability
from shares
