-- A labelled row, with the probability of its true class, and its prediction.
select
    truth,
    max(chosen * class_number) as chosen,
    max(chosen * class_number) as likeliest,
    max(probability) as p_top,
    max(case when class_number = truth then probability else 0 end) as p_truth
from {{ ref("standalone/parts/labelled") }} as labelled
group by nbsql_row, truth
