-- The narrowest cells that leave a number at most 1,000.
select roles.feature, greatest(coalesce(min(nbsql_width), 1), coalesce(min(power({{ 2.0 }}, bits)), 1)) as width
from {{ ref("standalone/parts/roles") }} as roles
left join {{ ref("standalone/parts/first_widths") }} as firsts using (feature)
left join {{ ref("histogram/crowded", most=1000, coarse_histograms=none) }} as crowded using (feature)
left join generate_series(0, 40) as series (bits) on power({{ 2.0 }}, bits) > least(differing_bits, {{ 2 ** 39 }})
    and differing_bits is not null
where role = 'number'
group by roles.feature
