-- A bin of a number: the values above `low`, up to `high`.
with bins as (
    select
        feature,
        bin,
        min(cell) as first_cell,
        max(cell) as last_cell,
        max(is_gaussian) as is_gaussian,
        max(cut) as low,
        lead(max(cut)) over (partition by feature order by bin) as high
    from {{ ref("histogram/cuts") }} as cuts
    group by feature, bin
),

spelt as (
    select bins.*, {{ cells.text("low", "float") }} as low_text, {{ cells.text("high", "float") }} as high_text from bins
)

select
    feature,
    bin,
    first_cell,
    last_cell,
    is_gaussian,
    coalesce(low, {{ -largest }}) as low,
    coalesce(high, {{ largest }}) as high,
    coalesce('(' || low_text || ', ' || high_text || ']', '<= ' || high_text, '> ' || low_text, '(present)') as value
from spelt
