-- One of a category's commonest levels in a class, with its likelihood.
with commonest as (
    select
        feature,
        value_key,
        row_number() over (partition by feature order by sum(n) desc, {{ say("binary", "value_key") }}) as place
    from {{ ref("counts") }} as counts
    where kind = 'category' and feature in ({{ names }})
    group by feature, value_key
)

select likelihoods.feature, value, class, probability
from {{ ref("category/likelihoods") }} as likelihoods
join commonest on commonest.feature = likelihoods.feature and commonest.value_key = likelihoods.value_key
where place <= {{ most }}
order by place
