-- ==== 3. From counts to probabilities

{% for step in ["counts", "classes/priors", "category/likelihoods", "category/weights", "words/likelihoods"] %}
{{ function(step) }}
{% endfor %}
-- ==== 4. The same for numbers, which get Gaussians where those fit, and else bins

{% for step in ["histogram/judged", "gaussian/likelihoods", "histogram/likelihoods"] %}
{{ function(step) }}
{% endfor %}
-- ==== 5. Scoring, which is a join and a sum

{% for step in ["score/evidence", "score/choice"] %}
{{ function(step) }}
{% endfor %}
