{# A label is matched as a level is, and a little more freely. #}
{% set of_labels = true %}
{% include "category/matches.sql" %}
