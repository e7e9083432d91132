-- ln P(class | row), which stays finite where the probability itself is too small for a double.
--     ln P(class | row) = score − the best score + ln P(the best class | row)
select
    nbsql_row,
    class,
    case
        when impossible = 1 then {{ log("probability") }}
        else score - max(score) over (partition by nbsql_row) + ln(max(probability) over (partition by nbsql_row))
    end as log_probability
from {{ ref("score/posterior") }} as posterior
