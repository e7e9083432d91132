-- What a number tells of a row's class: by its Gaussians, and by its bins as a category does.
{% set table %}(
    select feature, '' as parent_1, '' as parent_2, bin as value_key, class_key, tally, n from {{ ref("histogram/binned") }} as binned
){% endset %}
with told as (
    select feature, nats from {{ ref("diagnostics/information/gaussian") }} as information

    union all

    select feature, (nats - chance) / all_rows
    from {{ ref("diagnostics/dependence", 5, table=table, counted=true) }} as dependence
    cross join {{ ref("diagnostics/entropy") }} as uncertainty
)

select feature, sum(nats) as nats from told group by feature
