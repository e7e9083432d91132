-- One feature's weights by key, with a column for each class.
{% from "score/lookups.sql" import weights_table with context %}
{{ weights_table(feature, "match_key", constants.get(feature.name, {}) | list) }}
