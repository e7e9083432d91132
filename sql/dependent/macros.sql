{# The block for each field that has or is a parent. #}
{% macro family() %}
{% set features = features_of("dependent") %}
{% for name in features | map(attribute="columns") | sum(start=features | map(attribute="parents") | sum(start=())) | unique(true) %}
{{ caller(fields[name]) -}}
{% endfor %}
{% endmacro %}
