-- A labelled row of the source, with its fold.
{% from "evaluate/macros.sql" import lot, slot with context %}
select source.*, lots.fold as nbsql_fold{% if not group %}, lots.stratum as nbsql_stratum{% endif %}

from {{ ref("evaluate/numbered") }} as source
{% if group %}
join {{ ref("evaluate/lots") }} as lots on lots.lot = {{ lot() }}
{% elif spellings %}
join {{ ref("evaluate/slots") }} as lots on lots.slot = {{ slot(lot(), target) }}
{% else %}
join {{ ref("evaluate/lots") }} as lots on lots.lot = {{ lot() }} and lots.nbsql_class = {{ target }}
{% endif %}
