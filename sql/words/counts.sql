-- A term in one class, and how many times it is there. For Bernoulli's model, in how many rows.
{% from "macros.sql" import by_groups with context %}
select
    {{ by_groups() }}feature,
    term as value_key,
    sum(copies) as tally,
    sum(copies * times{% if weight %} * {{ weight.value }}{% endif %}) as n
from {{ ref("words/terms") }} as terms
group by {{ by_groups() }}feature, term
