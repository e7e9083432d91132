-- A count which shows that the rows to be forgotten were never counted, if there is one.
{% set by_row = all_kinds | rejectattr("regroups") | map(attribute="name") | list + ["class"] %}
with sums as (
    select
        kind, feature, parent_1, parent_2, value_key, class_key,
        sum(tally) as tally,
        sum(n) as n,
        sum(abs(n)) as size
    from {{ ref("count/parts") }} as parts
    group by kind, feature, parent_1, parent_2, value_key, class_key
),

features as (
    select kind, feature, class_key, sum(tally) as tally
    from sums
    group by kind, feature, parent_1, parent_2, class_key
),

problems as (
    select 'count' as problem, kind, feature, value_key, class_key from sums where tally < 0

    union all

    -- Only a column of counts can leave rows that add up to nothing.
    select 'weight', kind, feature, value_key, class_key
    from sums
    where n < {{ -1e-6 }} * size or (tally > 0 and n <= {{ 1e-12 }} * size and kind in ({{ by_row }}))

    union all

    -- More values would be left than rows.
    select 'values', features.kind, features.feature, '', features.class_key
    from features
    join sums as classes on classes.kind = 'class' and classes.class_key = features.class_key
    where features.tally > classes.tally and (classes.tally = 0 or features.kind in ({{ by_row }}))
)

select problem, feature, value_key, class_key
from problems
order by problem, case when kind = 'class' then 0 else 1 end, feature, value_key desc, class_key
limit 1
