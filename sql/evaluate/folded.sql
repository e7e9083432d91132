-- A row of the source, with its fold. A row in no lot has no label, and is in fold 0.
select source.*, coalesce(lots.fold, 0) as nbsql_fold
from {{ ref("evaluate/numbered") }} as source
left join {{ ref("evaluate/lots") }} as lots
    on lots.lot = source.nbsql_lot{% if not group %} and lots.nbsql_class = {{ target }}{% endif %}

