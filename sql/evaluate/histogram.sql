-- The rows that share a bin of one class's probability: how many they are, how many are of that class
-- (hits), and how many the model expects to be. Class 0 stands for each row's likeliest class.
-- A bin is 1/steps of log-odds wide: so narrow, by default, that it only joins ties that rounding parted.
-- Each segment, if the rows have any, numbers its classes after the one before.
{% from "evaluate/macros.sql" import bin with context %}
{% set class %}{% if segmented is defined %}segment * {{ classes | length + 1 }} + {% endif %}feature{% endset %}
with probabilities as (
    {{ unpivot(ref("evaluate/outcomes"), ["truth", "likeliest"] + (["segment"] if segmented is defined else []), ranked) }}
)

select
    {{ class }} as class,
    min(value) as lowest,
    max(value) as highest,
    {{ cast("count(*)", "float") }} as n,
    sum(case when truth = case when feature = 0 then likeliest else feature end then {{ 1.0 }} else 0 end) as hits,
    sum(value) as expected
from probabilities
group by {{ class }}, {{ bin(sql("value"), steps | default(1e9)) }}
