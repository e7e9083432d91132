-- As evaluate/histogram, but probabilities share a bin if their log-odds fall in the same 1/steps.
{% from "evaluate/macros.sql" import bin_figures with context %}
{# The tiny amounts keep 0 and 1 finite, for less than a CASE costs. #}
{% macro bin(p) %}floor(ln(({{ p }} + {{ 1e-300 }}) / (1 - {{ p }} + {{ 1e-300 }})) * {{ steps }}){% endmacro %}
with probabilities as (
    {{ unpivot(ref("evaluate/outcomes"), ["truth", "likeliest"], ranked) }}
)

select
    {{ bin_figures(sql("feature"), sql("value")) }}
from probabilities
group by feature, {{ bin(sql("value")) }}
