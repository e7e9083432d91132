-- A feature or a column, and how far it moves the scores: the standard deviation, over the training
-- rows, of what it adds to the log odds of one class against another. Of many classes, over all
-- such pairs. A column's own terms are taken to move together, and its shares of pairs and a text's
-- words to be independent.
with moments as (
    select feature, sum(n * points) / min(all_rows) as mean, sum(n * points * points) / min(all_rows) as square
    from {{ ref("diagnostics/centred") }} as cells
    cross join {{ ref("diagnostics/entropy") }} as uncertainty
    where value_key <> ''
    group by feature, class_key
),

terms as (
    select moments.feature, name, share, sqrt(abs(2 * sum(square - case when kind = 'words' then 0 else mean * mean end) / (count(*) - 1))) as spread
    from moments
    join {{ ref("score/owners") }} as owners on owners.feature = moments.feature
    group by moments.feature, name, share
    having count(*) > 1
),

sums as (
    select
        name,
        sum(case when share = 1 then spread else 0 end) as own,
        sum(case when share < 1 then share * spread * share * spread else 0 end) as shared
    from terms
    group by name
)

select 'feature' as summed, feature as name, max(spread) as effect from terms group by feature
union all
select 'column', name, sqrt(own * own + shared) from sums
