-- A key that a new value may have, and the level that it stands for: its own, or a synonym.
{% set loosely = of_labels is defined and not reading.exact_values %}
with levels as (
    select feature, value_key, min(value) as value, count(*) over (partition by feature) as levels
    from {{ ref("counts") }} as counts
    where kind = {{ "class" if of_labels is defined else "category" }}
    group by feature, value_key
),

answers (yes, no) as (values ('true', 'false'), ('yes', 'no'), ('y', 'n'), ('t', 'f'), ('1', '0')),

-- One pair of answers matches another. A third level, such as "unknown", may stand beside the two.
flags as (
    select feature, own.yes as own_yes, own.no as own_no, other.yes as other_yes, other.no as other_no
    from answers as own
    join answers as other on other.yes <> own.yes and ({{ loosely }} or 'true' in (own.yes, other.yes))
    join levels on levels <= 3 and value_key in (own.yes, own.no, other.yes, other.no)
    group by feature, own.yes, own.no, other.yes, other.no
    having count(*) = 2 and sum(case when value_key in (own.yes, own.no) then 1 else 0 end) = 2
),

-- A time in UTC ends in +00 or +00:00{{ sql(", and a label in a full stop or none" if loosely else "") }}.
variants as (
    select levels.*, case when value_key like '%+00' then {{ render("concat", "value_key", "':00'") }} else substr(value_key, 1, length(value_key) - 3) end as match_key
    from levels
    where {{ not (reading.exact_values or reading.format_1_keys) }} and (value_key like '%:__:__+00' or value_key like '%:__:__+00:00')
    {% if loosely %}
    union all
    select levels.*, case when value_key like '_%.' then substr(value_key, 1, length(value_key) - 1) else {{ render("concat", "value_key", "'.'") }} end
    from levels
    {% endif %}
)

select feature, value_key as match_key, value_key, value, levels from levels
union all select feature, other_yes, own_yes, null, 2 from flags
union all select feature, other_no, own_no, null, 2 from flags
union all
-- A variant counts only if it is no level itself, and no other level's variant.
select variants.feature, match_key, min(variants.value_key), null, min(variants.levels)
from variants left join levels as taken on taken.feature = variants.feature and taken.value_key = match_key
where taken.feature is null
group by variants.feature, match_key having count(*) = 1
