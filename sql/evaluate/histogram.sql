-- The rows that share a bin of one class's probability: how many they are, how many are of that class
-- (hits), and how many the model expects to be. Class 0 stands for each row's likeliest class.
-- A bin is 1/steps of log-odds wide: so narrow, by default, that it only joins ties that rounding parted.
with probabilities as (
    {{ unpivot(ref("evaluate/outcomes"), ["truth", "likeliest"], ranked) }}
)

select
    feature as class,
    min(value) as lowest,
    max(value) as highest,
    {{ cast("count(*)", "float") }} as n,
    sum(case when truth = case when feature = 0 then likeliest else feature end then {{ 1.0 }} else 0 end) as hits,
    sum(value) as expected
from probabilities
{# The tiny amounts keep 0 and 1 finite, and even odds off a bin's edge. #}
group by feature, floor((ln((value + {{ 1e-300 }}) / (1 - value + {{ 1e-300 }})) + {{ 5e-10 }}) * {{ steps | default(1e9) }})
