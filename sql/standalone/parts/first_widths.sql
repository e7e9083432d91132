-- How wide a number's cells are for now. Its first values can show that some are too fine for all the
-- rows, since they alone would round to over 2,000 ends of cells. That spares counting each value apart.
with firsts as (
    select feature, value from {{ ref("standalone/parts/numbers") }} as numbers where nbsql_class is not null
    limit 4000 * (select count(*) from {{ ref("standalone/parts/roles") }} as roles where role = 'number')
),

few as (
    select feature, bits
    from firsts cross join (select bits, power({{ 2.0 }}, bits + 11) + 1 as splitter from generate_series(0, 36, 4) as series (bits)) as series
    group by feature, bits
    having count(distinct value * splitter - (value * splitter - value)) <= 2000
)

select feature, cast(greatest(1, power({{ 2.0 }}, min(bits) - 3)) as bigint) as nbsql_width from few group by feature
