-- An entry in a class: for those in `asked`, or else for all. Each estimate leans on the one with a
-- parent fewer, and is that one where the parent is missing or has no rows, since then n = N = 0.
--     P(x | class)       = (n + alpha) / (N + alpha × levels)
--     P(x | a, class)    = (n + back_off × P(x | class)) / (N + back_off)
--     P(x | a, b, class) = (n + back_off × P(x | a, class)) / (N + back_off)
-- n counts the rows that have everything named, and N is n summed over x.
{% set contexts = [[], ["parent_1"], ["parent_1", "parent_2"]] %}
{% set alpha, back_off = by_feature("feature", "alpha"), smoothing.back_off %}
{% for parents in contexts %}
{% set keys = sql((["feature", "class_key"] + parents) | join(", ")) %}
{% if loop.first %}with {% endif %}counts_{{ loop.index0 }} as (
    select {{ keys }}, value_key, sum(n) as n
    from {{ ref("counts") }} as counts
    where kind = 'dependent'{% for parent in parents %} and {{ sql(parent) }} <> ''{% endfor %}

    group by {{ keys }}, value_key
),

totals_{{ loop.index0 }} as (
    select {{ keys }}, sum(n) as n from counts_{{ loop.index0 }} group by {{ keys }}
),

{% endfor %}
pairs as {{ render("materialized") }} (
    select
        entries.*,
        own.levels,
        own.value || ' | ' || firsts.value || case when second_parent = '' then '' else ', ' || seconds.value end as value,
        priors.class_key,
        priors.class
    from {{ asked if asked is defined and asked else ref("dependent/entries") }} as entries
    join {{ ref("dependent/parents") }} as parents on parents.feature = entries.feature
    join {{ ref("dependent/levels") }} as own on own.name = child and own.value_key = entries.value_key
    join {{ ref("dependent/levels") }} as firsts on firsts.name = first_parent and firsts.value_key = parent_1
    join {{ ref("dependent/levels") }} as seconds on seconds.name = second_parent and seconds.value_key = parent_2
    cross join {{ ref("classes/priors") }} as priors
),

counted as (
    select
        {% for depth in range(3) %}
        coalesce(counts_{{ depth }}.n, 0) as n_{{ depth }},
        coalesce(totals_{{ depth }}.n, 0) as total_{{ depth }},
        {% endfor %}
        pairs.*
    from pairs
    {% for parents in contexts %}
    {% for table, own in [("counts_" ~ loop.index0, ["value_key"]), ("totals_" ~ loop.index0, [])] %}
    left join {{ sql(table) }}
        on {% for key in ["feature", "class_key"] + parents + own %}{{ sql(table ~ "." ~ key) }} = pairs.{{ sql(key) }}{% if not loop.last %} and {% endif %}{% endfor %}

    {% endfor %}
    {% endfor %}
),

alone as (
    select counted.*, n_0 + {{ alpha }} as above_0, total_0 + {{ alpha }} * levels as below_0 from counted
),

-- With alpha 0, a class that never had a value gives 0 / 0. Its limit is even over the levels.
with_one as (
    select
        alone.*,
        case when total_1 > 0 then n_1 + {{ back_off }} * above_0 / below_0 when below_0 > 0 then above_0 else 1 end as above_1,
        case when total_1 > 0 then total_1 + {{ back_off }} when below_0 > 0 then below_0 else levels end as below_1
    from alone
),

with_two as (
    select
        with_one.*,
        case when total_2 > 0 then n_2 when total_1 > 0 then n_1 else n_0 end as n,
        case when total_2 > 0 then n_2 + {{ back_off }} * above_1 / below_1 else above_1 end as numerator,
        case when total_2 > 0 then total_2 + {{ back_off }} else below_1 end as denominator
    from with_one
)

select
    feature, parent_1, parent_2, value_key, entry, value, class_key, class, n, numerator, denominator,
    numerator / denominator as probability,
    {{ log("numerator / denominator") }} as log_probability
from with_two
