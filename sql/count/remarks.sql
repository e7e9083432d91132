-- What a counting pass found besides counts: faults, the classes, rows with no label, each
-- category's levels, numbers that no row lacks, a few spellings that merged, the digits to which
-- fractions are padded, those that are only seen padded, and the rarest spellings that end in a
-- full stop or have wide letters.
select 'fault' as remark, feature, value_key as detail, value as other, tally
from {{ ref("count/parts") }} as parts
where kind = 'fault'

union all

select case when class_key is null then 'unlabelled' else 'class' end, feature, class_key, min(value), sum(tally)
from {{ ref("count/parts") }} as parts
where kind = 'class'
group by feature, class_key

union all

select 'levels', feature, null, null, count(distinct value_key)
from {{ ref("count/parts") }} as parts
where kind = 'category'
group by feature

union all

select 'complete', feature, null, null, 0
from {{ ref("count/parts") }} as parts
where mean is not null
group by feature
having sum(tally) = (
    select sum(tally) from {{ ref("count/parts") }} as parts where kind = 'class' and class_key is not null
)

union all

select 'merged', feature, first_spelling, last_spelling, 0
from (
    select
        feature,
        min(value) as first_spelling,
        max(value) as last_spelling,
        row_number() over (partition by feature order by value_key) as ordinal
    from {{ ref("count/parts") }} as parts
    where value is not null and class_key is not null
    group by feature, value_key
    having min(value) <> max(value)
) as merged
where ordinal <= 3

union all

select 'places', feature, null, null, min(digits)
from (
    select feature, value_key, length(value_key) - {{ render("offset", "value_key", "'.'") }} as digits
    from {{ ref("count/parts") }} as parts
    where kind in ('category', 'class') and value_key like '%.%'
) as fractions
group by feature
having min(digits) = max(digits) and max(case when {{ render("unpadded", "value_key") }} <> value_key then 1 end) = 1

union all

select 'padded', feature, min(value_key), null, 0
from (
    select feature, value_key, {{ render("unpadded", "value_key") }} as shortest
    from {{ ref("count/parts") }} as parts
    where kind in ('category', 'class') and value_key like '%.%'
) as fractions
group by feature, shortest
having min(value_key) <> shortest
{% if not spec.reading.exact_values %}

union all

select 'suspect', feature, value_key, value, 0
from (
    select feature, value_key, min(value) as value
    from {{ ref("count/parts") }} as parts
    where kind in ('category', 'class') and {{ render("matches", "value_key", dialect.literal("[.]$|[\u00a0！-ﾟ]")) }}
    group by feature, value_key
    order by sum(tally), feature, value_key
    limit 1000
) as suspects
{% endif %}
