-- A cell of a number in one class. Weights that average less than 1 still stand for as many rows,
-- so `scale` brings them up to that.
select
    feature,
    class_key,
    {{ cast("value_key", "integer") }} as cell,
    tally,
    n,
    mean,
    m2,
    {{ greatest([dialect.literal(1.0), "sum(tally) over (partition by feature) / sum(n) over (partition by feature)"]) }} as scale
from {{ ref("counts") }} as counts
where kind = 'histogram'
