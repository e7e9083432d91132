-- A key that a new value may have, and the level or class that it stands for. Besides each level's
-- own key, true and false match a feature of yes and no, y and n, t and f or 1 and 0, and back.
-- Among labels, any of those pairs matches any other.
with levels as (
    select kind, feature, value_key, min(value) as value, count(*) over (partition by feature) as levels
    from {{ ref("counts") }} as counts
    where kind in ('category', 'class')
    group by kind, feature, value_key
),

synonyms (yes, no) as (
    values ('true', 'false'), ('yes', 'no'), ('y', 'n'), ('t', 'f'), ('1', '0')
),

pairs as (
    select own.yes as own_yes, own.no as own_no, other.yes as other_yes, other.no as other_no
    from synonyms as own
    join synonyms as other on other.yes <> own.yes
),

-- A third level, such as "unknown", may stand beside the two.
flags as (
    select feature, own_yes, own_no, other_yes, other_no
    from levels
    join pairs on value_key in (own_yes, own_no, other_yes, other_no)
    where levels <= 3 and ('true' in (own_yes, other_yes){% if not reading.exact_values %} or kind = 'class'{% endif %})
    group by feature, own_yes, own_no, other_yes, other_no
    having count(*) = 2 and sum(case when value_key in (own_yes, own_no) then 1 else 0 end) = 2
){% if not reading.exact_values %},

-- Other spellings: a label with or without a final full stop, and a time in UTC as +00 or +00:00.
variants as (
    select feature, value_key, levels, case
        when value_key like '_%.' then substr(value_key, 1, length(value_key) - 1)
        else {{ render("concat", "value_key", "'.'") }}
    end as match_key
    from levels
    where kind = 'class'
    {% if not reading.format_1_keys %}

    union all

    select feature, value_key, levels, case
        when value_key like '%+00' then {{ render("concat", "value_key", "':00'") }}
        else substr(value_key, 1, length(value_key) - 3)
    end
    from levels
    where value_key like '%:__:__+00' or value_key like '%:__:__+00:00'
    {% endif %}
){% endif %}


select feature, value_key as match_key, value_key, value, levels from levels
union all
select feature, other_yes, own_yes, null, 2 from flags
union all
select feature, other_no, own_no, null, 2 from flags
{% if not reading.exact_values %}
union all
-- A variant counts only if it is no level itself, and no other level's variant.
select variants.feature, match_key, min(variants.value_key), null, min(variants.levels)
from variants
left join levels as taken on taken.feature = variants.feature and taken.value_key = match_key
where taken.feature is null
group by variants.feature, match_key
having count(*) = 1
{% endif %}
