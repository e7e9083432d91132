-- A key that a new value may have, and the level or class that it stands for. Besides each level's
-- own key, true and false match a feature of yes and no, y and n, t and f or 1 and 0, and back.
with levels as (
    select feature, value_key, min(value) as value, count(*) over (partition by feature) as levels
    from {{ ref("counts") }} as counts
    where kind in ('category', 'class')
    group by feature, value_key
),

synonyms (yes, no) as (
    values ('yes', 'no'), ('y', 'n'), ('t', 'f'), ('1', '0')
),

pairs as (
    select yes as own_yes, no as own_no, 'true' as other_yes, 'false' as other_no from synonyms
    union all
    select 'true', 'false', yes, no from synonyms
),

-- A third level, such as "unknown", may stand beside the two.
flags as (
    select feature, own_yes, own_no, other_yes, other_no
    from levels
    join pairs on value_key in (own_yes, own_no, other_yes, other_no)
    where levels <= 3
    group by feature, own_yes, own_no, other_yes, other_no
    having count(*) = 2 and sum(case when value_key in (own_yes, own_no) then 1 else 0 end) = 2
)

select feature, value_key as match_key, value_key, value, levels from levels
union all
select feature, other_yes, own_yes, null, 2 from flags
union all
select feature, other_no, own_no, null, 2 from flags
