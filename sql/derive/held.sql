-- A side's row with its keys and moments, to be kept where working them out is slow.
{% from "derive/macros.sql" import moments with context %}
select {{ columns }} from {{ moments(side) }} as moments
