-- A moment, and its fold. The labelled rows are cut into runs of about equal size, in the order of
-- time. The earliest is fold 0, which only trains, and the latest moment is always tested.
with moments as (
    select nbsql_group as bucket, count(*) as tally
    from {{ ref("evaluate/numbered") }} as source
    where nbsql_group is not null and {{ cells.class_key(cells.text(target, label_family)) }} is not null
    group by nbsql_group
),

placed as (
    select
        bucket,
        (sum(tally) over (order by bucket rows unbounded preceding) - tally / {{ 2.0 }}) / sum(tally) over () as share,
        min(bucket) over () as earliest,
        max(bucket) over () as latest
    from moments
)

select
    bucket,
    case
        when bucket = earliest then 0
        when bucket = latest then {{ 1 if holdout else folds }}
        {% if holdout %}
        when share > {{ 1 - holdout }} then 1
        else 0
        {% else %}
        else {{ cast("floor(share * " ~ (folds + 1) ~ ")", "integer") }}
        {% endif %}
    end as fold
from placed
