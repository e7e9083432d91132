-- ln(p / (1 − p)) for the positive class, or else for the predicted one. It comes from the scores,
-- so it still ranks rows whose probabilities all round to 1.
with scores as (
    select
        nbsql_row,
        case when impossible = 1 then {{ log("probability") }} else score end as score,
        {% if positive is none %}chosen{% else %}case when class_key = {{ positive.key }} then 1 else 0 end{% endif %} as own
    from {{ ref("score/choice") }} as choice
),

rivals as (
    select scores.*, max(case when own = 0 then score end) over (partition by nbsql_row) as rival
    from scores
)

select
    case
        when max(rival) < {{ impossible }} then {{ render("infinity") }}
        else max(case when own = 1 then score end) - max(rival)
            - ln(sum(case when own = 1 then 0 when score = rival then 1 else {{ exp("score - rival") }} end))
    end as nbsql_log_odds,
    nbsql_row as nbsql_odds_row
from rivals
group by nbsql_row
