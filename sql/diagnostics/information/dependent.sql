-- What a feature tells of a row's class beyond what its parents have told: the conditional mutual
-- information, less what chance would give.
{% set table %}(select * from {{ ref("counts") }} as counts where kind = 'dependent'){% endset %}
select feature, (nats - chance) / all_rows as nats
from {{ ref("diagnostics/dependence", 4, table=table, counted=true) }} as dependence
cross join {{ ref("diagnostics/entropy") }} as uncertainty
