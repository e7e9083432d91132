{# What reads this step may need the model's alpha. #}
{% if step == "histogram/judged" %}{% set _ = ref("counts") %}{% endif %}
{{ call(step) }}
