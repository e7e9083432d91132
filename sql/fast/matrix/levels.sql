-- One row: the categories' keys as a hash table, which is a list of buckets.
with levels as (
    select distinct ordinal, match_key, entry from {{ ref("fast/matrix/entries") }} as entries where match_key is not null
),

hashed as (
    select {ordinal: ordinal, match_key: match_key, entry: entry} as level, hash(ordinal, match_key) % count(*) over () as bucket
    from levels
)

select list(items order by bucket) as buckets
from (select row_number() over () - 1 as bucket from levels) as every_bucket
left join (select bucket, list(level) as items from hashed group by bucket) as filled using (bucket)
