-- Whether a class is the row's prediction: the one of highest utility, and of several the first.
-- A class's utility is its probability, unless the model has a threshold or costs.
with contenders as (
    select
        utilities.*,
        case when utility >= max(utility) over (partition by nbsql_row) - {{ tie }} then class_number end as contender
    from {{ ref("score/utility") }} as utilities
)

select contenders.*, case when class_number = min(contender) over (partition by nbsql_row) then 1 else 0 end as chosen
from contenders
