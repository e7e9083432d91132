-- A class's score and probability for the one row that is being worked out by hand.
{% from "score/macros.sql" import decided with context %}
select class, score, probability, {{ decided("chosen", "probability") }} as predicted
from {{ ref("score/choice") }} as choice
order by class_number
