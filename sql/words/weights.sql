-- What each time that a term is there adds to a class's score, times the feature's weight.
--     multinomial   ln p
--     complement    −ln p: a term that the other classes seldom use speaks for this one
--     bernoulli     ln p − ln(1 − p), and the empty term adds Σ ln(1 − p) as if all were absent,
--                   so that absent terms count without being joined
{% set weight = by_feature("feature", "weight") %}
{% set absent = sql("ln((denominator - numerator) / denominator)") %}
select
    feature,
    value_key as term,
    class_key,
    {% if reading.text_model == "multinomial" %}
    {{ weight }} * log_probability as log_likelihood,
    numerator,
    denominator
    {% elif reading.text_model == "complement" %}
    {{ weight }} * -log_probability as log_likelihood,
    denominator as numerator,
    numerator as denominator
    {% else %}
    {{ weight }} * (log_probability - {{ absent }}) as log_likelihood,
    numerator,
    denominator - numerator as denominator
    {% endif %}
from {{ ref("words/likelihoods") }} as likelihoods
{% if reading.text_model == "bernoulli" %}

union all

select feature, '', class_key, {{ weight }} * sum({{ absent }}), null, null
from {{ ref("words/likelihoods") }} as likelihoods
group by feature, class_key
{% endif %}
