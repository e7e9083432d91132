-- The rows that share one probability of one class: how many they are, how many are of that class
-- (hits), and how many the model expects to be. Class 0 stands for each row's likeliest class.
-- With `steps`, probabilities share a bin if their log-odds fall in the same 1/steps.
{% from "macros.sql" import unpivot with context %}
{% macro probability(class) %}p_{{ class.number or sql("top") }}{% endmacro %}
{% macro rungs(class, p, rows, apart) %}
select
    {{ class }} as class,
    min({{ p }}) as lowest,
    max({{ p }}) as highest,
    {{ cast("count(*)", "float") }} as n,
    sum(case when truth = case when {{ class }} = 0 then likeliest else {{ class }} end then {{ 1.0 }} else 0 end) as hits,
    sum({{ p }}) as expected
from {{ rows }} as scores
group by
    {% if apart %}
    {{ class }},
    {% endif %}
    {% if steps %}
    {# The tiny amounts keep 0 and 1 finite, for less than a CASE costs. #}
    floor(ln(({{ p }} + {{ 1e-300 }}) / (1 - {{ p }} + {{ 1e-300 }})) * {{ steps }})
    {% else %}
    {{ p }}
    {% endif %}
{% endmacro %}
{# A few columns are quicker to group one by one than to turn into rows. #}
{% if ranked | length <= 8 %}
{% for class in ranked %}
{{ rungs(class.number, probability(class), ref("evaluate/outcomes"), false) }}
{% if not loop.last %}
union all

{% endif %}
{% endfor %}
{% else %}
with unpivoted_scores as (
    {% call(class) unpivot(ref("evaluate/outcomes"), ["truth", "likeliest"], ranked, key="number") %}{{ probability(class) }}{% endcall %}

)

{{ rungs(sql("feature"), sql("value"), sql("unpivoted_scores"), true) }}
{% endif %}
