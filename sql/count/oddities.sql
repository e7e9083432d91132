-- What is odd about the spellings of levels and labels: a few that merged, the digits to which
-- fractions are padded, those that are only seen padded, and the rarest that may be typos.
{% set levels %}{{ ref("count/parts") }} as parts where kind in ('category', 'class') and class_key is not null{% endset %}
with fractions as (
    select feature, value_key, length(value_key) - {{ render("offset", "value_key", "'.'") }} as digits, {{ render("unpadded", "value_key") }} as shortest
    from {{ levels }} and value_key like '%.%'
),

merged as (
    select
        feature, min(value) as first_spelling, max(value) as last_spelling,
        row_number() over (partition by feature order by value_key) as ordinal
    from {{ levels }}
    group by feature, value_key
    having min(value) <> max(value)
),

suspects as (
    select feature, value_key, min(value) as value
    from {{ levels }} and {{ render("matches", "value_key", dialect.literal("[.]$|[\u00a0！-ﾟ]")) }}
    group by feature, value_key
    order by sum(tally), feature, value_key
    limit 1000
)

select 'merged' as oddity, feature, first_spelling as detail, last_spelling as other, 0 as digits from merged where ordinal <= 3
union all
select 'places', feature, null, null, min(digits)
from fractions
group by feature
having min(digits) = max(digits) and max(case when shortest <> value_key then 1 end) = 1
union all
select 'padded', feature, min(value_key), null, 0 from fractions group by feature, shortest having min(value_key) <> shortest
union all
select 'suspect', feature, value_key, value, 0 from suspects where {{ not reading.exact_values }}
