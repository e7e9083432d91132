-- A term that a new row has. Bernoulli's model and a scorecard also have the empty term, for those that it lacks.
select * from {{ ref("words/terms") }} as terms where times > 0
{% if reading.text_model == "bernoulli" or spec.is_scorecard %}
union all
select * from {{ ref("words/presence") }} as presence
{% endif %}
