{# A side's rows, with each of its dates as a moment. #}
{% macro moments(side) -%}
{{ sql(side.relation.sql) if side.held else ref("dates/moments" if side.written else "derive/cells", side.slug, side=side) }}
{%- endmacro %}

{# Whether two relations agree in their columns, pair by pair. #}
{% macro equal(one, columns, other, others=columns) -%}
{% for column in columns %}{{ sql(one) }}.{{ column }} = {{ sql(other) }}.{{ others[loop.index0] }}{{ sql("" if loop.last else " and ") }}{% endfor %}
{%- endmacro %}

{# The whole units since 1970, and their place in a cycle, also before 1970. #}
{% macro whole(moment, unit) %}{{ cast("floor(" ~ moment ~ " / " ~ dialect.literal(unit | float) ~ ")", "integer") }}{% endmacro %}
{% macro cycle(number, length) %}{% set turned %}{{ render("remainder", "(%s)" % number, length | string) }} + {{ length }}{% endset %}{{ render("remainder", "(%s)" % turned, length | string) }}{% endmacro %}
