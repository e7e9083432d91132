-- A related row that counts for some row of the source. The others must not even shape the features.
{% from "derive/macros.sql" import equal, moments with context %}
{% set cutoffs = ref("related/cutoffs", join.slug, join=join) %}
select {{ columns }}
from {{ moments(join.side) }} as source
{% if join.cutoff %}
join (select {{ join.keys }}, max(nbsql_cutoff) as nbsql_cutoff from {{ cutoffs }} as cutoffs group by {{ join.keys }}) as cutoffs
    on {{ equal("source", join.its_keys, "cutoffs", join.keys) }} and source.{{ join.side.moment(join.link.at) }} < nbsql_cutoff
{% elif once %}
join {{ cutoffs }} as cutoffs on {{ equal("source", join.its_keys, "cutoffs", join.keys) }}
{% else %}
join {{ moments(deriving.side) }} as own on {{ equal("source", join.its_keys, "own", join.own_keys) }}
{% endif %}
