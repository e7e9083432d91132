-- P(class | row): the softmax of the scores. Taking off the best score first keeps exp in range.
-- A row that every class rules out gets the priors.
{% from "macros.sql" import exp, impossible with context %}
with scores as (
    select {{ render("broadcast", "priors") }}
        scores.*,
        class,
        class_number,
        priors.probability as prior,
        max(score) over (partition by nbsql_row) as best
    from {{ ref("score/scores") }} as scores
    join {{ ref("classes/priors") }} as priors on priors.class_key = scores.class_key
),

shares as (
    select scores.*, case when best < {{ impossible() }} then prior else {{ exp("score - best") }} end as share
    from scores
)

select
    nbsql_row,
    class_key,
    class,
    class_number,
    score,
    informed,
    case when best < {{ impossible() }} then 1 else 0 end as impossible,
    share / sum(share) over (partition by nbsql_row) as probability
from shares
