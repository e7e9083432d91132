-- A number's bell curve in a class.
select feature, class, mean, sqrt(variance) as deviation
from {{ ref("gaussian/likelihoods") }} as bells
where variance > 0 and feature in ({{ names }})
