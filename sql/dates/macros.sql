{# A piece of digits, or null if it is empty. #}
{% macro number(text) %}{% set digits %}nullif({{ text }}, ''){% endset %}{{ cast(digits, "float") }}{% endmacro %}

{# Whether a piece is a month's name. The others are digits. #}
{% macro is_name(piece) %}{{ piece }} >= 'a'{% endmacro %}

{% macro two_digits(text) %}case length({{ text }}) when 1 then {{ render("concat", "'0'", text) }} else {{ text }} end{% endmacro %}

{% macro joined(texts) %}{{ render("concat", texts[0], joined(texts[1:])) if texts[1:] else sql(texts[0]) }}{% endmacro %}
