-- The rows that share one probability of one class: how many they are, how many are of that class
-- (hits), and how many the model expects to be. Class 0 stands for each row's likeliest class.
{% from "evaluate/macros.sql" import bin_figures with context %}
with probabilities as (
    {{ unpivot(ref("evaluate/outcomes"), ["truth", "likeliest"], ranked) }}
)

select
    {{ bin_figures(sql("feature"), sql("value")) }}
from probabilities
group by feature, value
