-- A key that the source has{{ sql(", and a moment at which it is asked about" if join.cutoff else "") }}.
{% from "derive/macros.sql" import moments with context %}
{% set own = join.own_keys + ([join.cutoff] if join.cutoff else []) %}
select distinct {% for column in own %}{{ column }} as {{ join.groups[loop.index0] }}{{ sql("" if loop.last else ", ") }}{% endfor %}

from {{ moments(deriving.side) }} as own
where {% for column in own %}{{ column }} is not null{{ sql("" if loop.last else " and ") }}{% endfor %}
