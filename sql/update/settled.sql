-- The counts after a change, with a single value where a spread is nothing but rounding.
with flat (flat_feature, flat_class, flat_mean) as ({{ values(flat) }})

select
    kind, feature, parent_1, parent_2, value_key, value, class_key, tally, n,
    {{ cast("coalesce(flat_mean, mean)", "float") }} as mean,
    {{ cast("case when flat_mean is null then m2 else 0 end", "float") }} as m2
from {{ ref("summed") }} as summed
left join flat on flat_feature = feature and flat_class = class_key
