-- A number's moments in one class, outliers aside: those of its cells, combined as in count/merge.
with anchored as (
    select cells.*, min(mean) over (partition by feature, class_key) as anchor
    from {{ ref("histogram/outliers") }} as cells
    where outlier = 0
),

centred as (
    select
        anchored.*,
        anchor + sum(n * (mean - anchor)) over (partition by feature, class_key)
            / sum(n) over (partition by feature, class_key) as centre
    from anchored
)

select
    feature,
    class_key,
    sum(tally) as tally,
    sum(n) as n,
    sum(n * scale) as class_rows,
    min(centre) as mean,
    sum(m2 + n * (mean - centre) * (mean - centre)) as m2
from centred
group by feature, class_key
