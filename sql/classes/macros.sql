{% macro given_prior() %}{{ 1.0 if spec.priors == "uniform" else case_of("class_key", spec.priors, 0) }}{% endmacro %}

{# Labels that are numbers sort as numbers. #}
{% macro sort_key() %}{{ cast("class", "float") if spec.label_type in ("integer", "float") else render("binary", "class") }}{% endmacro %}
