-- A term that a new row has. Bernoulli's model also has the empty term, for those that it lacks.
select * from {{ ref("words/terms") }} as terms where times > 0
{% if reading.text_model == "bernoulli" %}
union all
select * from {{ ref("words/presence") }} as presence
{% endif %}
