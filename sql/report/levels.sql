-- One of a category's commonest levels in a class, with its likelihood. It has `least` rows or more.
-- A number that is `binned` gives all its bins, since the small ones are then added to others.
with commonest as (
    select
        feature,
        value_key,
        row_number() over (partition by feature order by sum(n) desc, {{ render("binary", "value_key") }}) as ordinal
    from {{ ref("counts") }} as counts
    where kind = 'category' and feature in ({{ names }})
    group by feature, value_key
    having sum(tally) >= {{ least }}{% if binned %} or feature in ({{ binned }}){% endif %}

)

select likelihoods.feature, value, class, probability
from {{ ref("category/likelihoods") }} as likelihoods
join commonest on commonest.feature = likelihoods.feature and commonest.value_key = likelihoods.value_key
where ordinal <= {{ most }}{% if binned %} or commonest.feature in ({{ binned }}){% endif %}

order by ordinal
