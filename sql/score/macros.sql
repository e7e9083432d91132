{# The parts of the decision rule that more than one step needs. #}

{# The positive class beats every other at or above the threshold, and loses to all below it. #}
{% macro utility_at_threshold(probability) -%}
case when {{ sql(probability) }} >= {{ rule.threshold }} * (1 - {{ tie }}) then 2 else -1 end
{%- endmacro %}

{# Below the rule's least probability, a row is left undecided. #}
{% macro decided(prediction, probability) -%}
{% if rule.min_probability is none %}
{{ sql(prediction) }}
{%- else %}
case when {{ sql(probability) }} >= {{ rule.min_probability }} - {{ tie }} then {{ sql(prediction) }} end
{%- endif %}
{%- endmacro %}
