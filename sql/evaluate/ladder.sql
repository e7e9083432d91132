-- The rows that share one probability of one class: how many they are, how many are of that class
-- (hits), and how many the model expects to be. Class 0 stands for each row's likeliest class.
-- With `steps`, probabilities share a rung if their log-odds fall in the same 1/steps.
{% from "macros.sql" import unpivot with context %}
with scores as (
    {% call(class) unpivot(ref("evaluate/outcomes"), ["truth", "likeliest"], ranked, key="number") %}p_{{ class.number or sql("top") }}{% endcall %}

)

select
    feature as class,
    min(value) as lowest,
    max(value) as highest,
    {{ cast("count(*)", "float") }} as n,
    {{ cast("sum(case when truth = feature or (feature = 0 and truth = likeliest) then 1 else 0 end)", "float") }} as hits,
    sum(value) as expected
from scores
group by
    feature,
    {% if steps %}
    case when value <= 0 then {{ -1e9 }} when value >= 1 then {{ 1e9 }} else floor(ln(value / (1 - value)) * {{ steps }}) end
    {% else %}
    value
    {% endif %}
