-- What counting found, by class and by feature, and whether the spellings need a closer look.
select
    kind, feature, case when kind in ('class', 'fault') then value_key end as detail, min(value) as value, sum(tally) as tally,
    count(distinct case when kind = 'category' then value_key end) as levels,
    count(distinct value) - count(distinct case when value is not null then value_key end)
        + count(case when kind in ('category', 'class') and {{ render("matches", "value_key", dialect.literal("[.\u00a0！-ﾟ]")) }} then 1 end) as odd
from {{ ref("count/parts") }} as parts
group by 1, 2, 3
