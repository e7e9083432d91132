-- A feature that tells something of the class: in bits a row, and as a share of all there is to tell.
with told as (
    {% for kind in kinds if exists("diagnostics/information/" + kind.name) %}
    select feature, nats from {{ ref("diagnostics/information/" + kind.name) }} as information
    {{ union_all(loop) }}
    {% endfor %}
)

select feature, nats / ln(2) as bits, nats / entropy as share_told
from told
cross join {{ ref("diagnostics/entropy") }} as uncertainty
where nats > 0
