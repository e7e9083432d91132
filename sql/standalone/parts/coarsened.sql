-- A part of the counts, where a number's cell has the key of the final one around it.
select
    kind, feature, parent_1, parent_2, value, class_key, tally, n, mean, m2,
    case when kind = 'histogram' then cast(cast(ceil({{ cast("value_key", "float") }} / width) * width as bigint) as text) else value_key end as value_key
from {{ ref("count/parts") }} as parts left join {{ ref("standalone/parts/final_widths") }} as widths using (feature)
