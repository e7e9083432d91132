-- What tells whether the related rows that a model has counted are still as they were.
{% from "derive/macros.sql" import moments with context %}
select count(*), coalesce(sum({{ hashed(columns) }}), 0)
from {{ moments(join.side) }} as source
{% if join.cutoff %}
where {{ join.side.moment(join.link.at) }} < {{ horizon }}
{% endif %}
