-- What a number tells of a row's class: by its bell curves, and by its bins as a category does.
{% set table %}(
    select feature, '' as parent_1, '' as parent_2, bin as value_key, class_key, tally, n from {{ ref("histogram/binned") }} as binned
){% endset %}
with told as (
    select feature, nats from {{ ref("gaussian/information") }} as information

    union all

    select feature, (nats - chance) / all_rows
    from {{ ref("report/dependence", 5, table=table, counted=true) }} as dependence
    cross join {{ ref("report/entropy") }} as uncertainty
)

select feature, sum(nats) as nats from told group by feature
