{% if join.cutoff %}case when {{ deriving.time }} is not null then {{ settled_sum(join, input) }} end{% else %}{{ settled_sum(join, input) }}{% endif %}
