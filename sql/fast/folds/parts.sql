-- Stands in for count/parts: a part, once for the model of each fold but its own. These models are
-- never shown, so their levels need no spellings.
select
    kind, copies.name as feature, parent_1, parent_2, value_key, case when kind = 'class' then value end as value,
    class_key, tally, n, mean, m2
from {{ ref("histogram/coarsened", with_folds=true) if coarse_histograms else ref("count/parts") }} as parts
join {{ ref("fast/folds/copies") }} as copies on copies.feature = parts.feature and copies.fold <> parts.fold
