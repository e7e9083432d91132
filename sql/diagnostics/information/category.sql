-- What a category tells of a row's class: their mutual information, less what chance would give.
-- A row with no value is told nothing, so the sum is spread over all rows.
{% set table %}(select * from {{ ref("counts") }} as counts where kind = 'category'){% endset %}
select feature, (nats - chance) / all_rows as nats
from {{ ref("diagnostics/dependence", 1, table=table, counted=true) }} as dependence
cross join {{ ref("diagnostics/entropy") }} as uncertainty
