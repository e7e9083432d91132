{# Without a cut-off, nothing can be said. #}
{% set count = cast("coalesce(" ~ join.total("rows", input) ~ ", 0)", "float") %}
{% if join.cutoff %}case when {{ deriving.time }} is not null then {{ count }} end{% else %}{{ count }}{% endif %}
