-- A number's bell curve in a class that has at least `least` values.
select bells.feature, class, bells.mean, sqrt(variance) as deviation
from {{ ref("gaussian/likelihoods") }} as bells
left join {{ ref("gaussian/moments") }} as moments on moments.feature = bells.feature and moments.class_key = bells.class_key
where variance > 0 and bells.feature in ({{ names }}) and coalesce(tally, 0) >= {{ least }}
