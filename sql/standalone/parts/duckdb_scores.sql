-- The sum and the posterior of part 5, with four classes to a row of the join and not one.
{% set entries, priors = ref("standalone/parts/lookups"), ref("classes/priors") %}
with fours as (
    select
        feature, item, low, high, k,
        {% for i in range(1, 5) %}
        constants[k + {{ i }}] as a{{ i }}, steepnesses[k + {{ i }}] as b{{ i }}, means[k + {{ i }}] as m{{ i }}{{ comma(loop) }}
        {% endfor %}
    from {{ entries }} cross join (select class_number - 1 as k from {{ priors }} where class_number % 4 = 1)
),

terms as (
    select nbsql_row, k, a1, a2, a3, a4
    from (
        select nbsql_row, feature, match_key as item from {{ ref("category/observations") }}
        union all select nbsql_row, feature, term from {{ ref("words/terms") }}
    ) join fours using (feature, item)
    union all
    select nbsql_row, k{% for i in range(1, 5) %}, a{{ i }} - b{{ i }} * (value - m{{ i }}) * (value - m{{ i }}){% endfor %}

    from {{ ref("standalone/parts/numbers") }} as numbers join fours on fours.feature = numbers.feature and value > low and value <= high
),

sums as (
    select nbsql_row, flatten(list_transform(list_sort(list((k, sums))), lambda four: four[2])) as sums
    from (select nbsql_row, k, [sum(a1), sum(a2), sum(a3), sum(a4)] as sums from terms group by nbsql_row, k)
    group by nbsql_row
),

scores as (
    select * exclude (sums), list_transform(nbsql_priors, lambda prior, c: prior + coalesce(sums[c], 0)) as nbsql_scores
    from (select nbsql_row from {{ ref("read/rows") }}) left join sums using (nbsql_row)
    cross join (select list(class order by class_number) as nbsql_classes, list(log_probability order by class_number) as nbsql_priors from {{ priors }})
),

shares as (
    select *, list_transform(nbsql_scores, lambda score, c: exp(case when best < {{ impossible }} then nbsql_priors[c] else score - best end)) as shares
    from (select *, list_max(nbsql_scores) as best from scores)
)

select
    nbsql_row,
    nbsql_classes[list_position(list_transform(shares, lambda share: share >= highest - {{ tie }}), true)] as prediction,
    highest / total as probability,
    map(nbsql_classes, list_transform(shares, lambda share: share / total)) as probabilities
from (select *, list_max(shares) as highest, list_sum(shares) as total from shares)
