-- A class's score and probability for the one row that is being worked out by hand.
{% from "macros.sql" import tie with context %}
select
    class,
    score,
    probability,
    case when probability >= {{ rule.min_probability or 0 }} - {{ tie() }} then chosen else 0 end as predicted
from {{ ref("score/choice") }} as choice
order by class_number
