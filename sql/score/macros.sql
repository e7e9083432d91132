{# What more than one step needs. #}

{# The positive class beats every other at or above the threshold, and loses to all below it. #}
{% macro utility_at_threshold(probability) -%}
case when {{ sql(probability) }} >= {{ rule.threshold }} * (1 - {{ tie }}) then 2 else -1 end
{%- endmacro %}

{# A score to rank by. Adding in another order moves its last digits, which must settle no tie. #}
{% macro rounded(score) -%}
round({{ greatest([sql(score), dialect.literal(impossible)]) }} * 1e10)
{%- endmacro %}

{# Below the rule's least probability, a row is left undecided. #}
{% macro decided(prediction, probability) -%}
{% if rule.min_probability is none %}
{{ sql(prediction) }}
{%- else %}
case when {{ sql(probability) }} >= {{ rule.min_probability }} - {{ tie }} then {{ sql(prediction) }} end
{%- endif %}
{%- endmacro %}

{# What a column's value says of a row, such as 30 < age <= 45. #}
{% macro condition(name, role, value) -%}
case
        when {{ role }} in ('number', 'category') and {{ value }} = {{ missing_level }} then {{ render("concat", name, "' is missing'") }}
        when {{ role }} <> 'number' or substr({{ value }}, 1, 1) not in ('(', '<', '>') then {{ render("concat", render("concat", name, "' = '"), value) }}
        when {{ value }} = '(present)' then {{ render("concat", name, "' is given'") }}
        when {{ value }} like '(%' then replace(substr({{ value }}, 2, length({{ value }}) - 2), ', ', {{ render("concat", render("concat", "' < '", name), "' <= '") }})
        else {{ render("concat", render("concat", name, "' '"), value) }}
    end
{%- endmacro %}
