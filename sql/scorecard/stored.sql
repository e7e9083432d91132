-- One row of a stored scorecard: a count of training rows, in which pairs go by their bands, or
-- something that was `fitted`, which counts no rows.
{% set counts = ref("counts") %}
with levels as (
    select feature, value_key, min(value) as value from {{ counts }} as counts where kind = 'category' group by feature, value_key
),

fitted as (
    select
        kind, fitted.feature, parent_1, fitted.value_key, class_key, points,
        case when kind = 'band' then case when parent_1 = fitted.value_key then value else parent_1 end else fitted.value_key end as value
    from {{ fitted }} as fitted
    left join levels on kind = 'band' and levels.feature = fitted.feature and levels.value_key = fitted.value_key
    -- A number that no row lacks has no level for that, and needs no band.
    where kind <> 'band' or levels.feature is not null
)

select kind, feature, parent_1, parent_2, value_key, value, class_key, tally, n, mean, m2 from {{ counts }} as counts where kind <> 'dependent'
union all
select kind, feature, parent_1, '', value_key, value, class_key, 0, 0, points, null from fitted
{% if features.dependent %}
union all
select 'dependent', counts.feature, other.parent_1, '', own.parent_1, own.parent_1, counts.class_key, {{ cast("sum(tally)", "integer") }}, sum(n), null, null
from {{ counts }} as counts
join {{ ref("dependent/parents") }} as parents on parents.feature = counts.feature
join fitted as own on own.kind = 'band' and own.feature = child and own.value_key = counts.value_key
join fitted as other on other.kind = 'band' and other.feature = first_parent and other.value_key = counts.parent_1
group by counts.feature, other.parent_1, own.parent_1, counts.class_key
{% endif %}
