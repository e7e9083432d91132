-- One row: how the counts of some rows stand to the model's. Their observations fall in cells that
-- training never had, in cells that it had once, or elsewhere.
with cells as (
    select
        own.tally,
        coalesce(trained.tally, 0) as trained,
        {% if same_weights %}
        case when own.kind = 'gaussian' and abs(own.mean - trained.mean) > {{ 1e-7 }} * (abs(trained.mean) + sqrt(abs(trained.m2) / trained.n)) then 1 else 0 end as moved
        {% else %}
        0 as moved
        {% endif %}
    from {{ own }} as own
    left join {{ ref("counts") }} as trained
        on trained.kind = own.kind and trained.feature = own.feature and trained.value_key = own.value_key and trained.class_key = own.class_key
    where own.kind <> 'dependent'
)

select
    sum(case when tally <> trained then 1 else moved end) as different,
    sum(case when tally > trained then 1 else 0 end) as beyond,
    sum(case when trained = 0 then tally else 0 end) as unseen,
    sum(case when trained = 1 then tally else 0 end) as seen_once
from cells
