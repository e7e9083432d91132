-- A labelled row of the source, with its fold.
{% macro slot(lot, label) -%}
{{ say("position", dialect.literal(spellings), cast(label, "text")) }} * {{ period }} + {{ sql(lot) }}
{%- endmacro %}
select source.*, lots.fold as nbsql_fold
from {{ ref("evaluate/numbered") }} as source
join {{ ref("evaluate/lots") }} as lots
{% if group %}
    on lots.lot = source.nbsql_lot
{% elif spellings %}
    {# The same match as below, on one dense integer, which needs no hashing. #}
    on {{ slot("lots.lot", "lots.nbsql_class") }} = {{ slot("source.nbsql_lot", target) }}
{% else %}
    on lots.lot = source.nbsql_lot and lots.nbsql_class = {{ target }}
{% endif %}
