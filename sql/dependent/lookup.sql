-- One feature's weights by entry, with a column for each class.
{% from "score/lookups.sql" import weights_table with context %}
{% set entries = range(1, constants.get(feature.name, {}) | length + 1) %}
{{ weights_table(feature, "entry", entries) }}
