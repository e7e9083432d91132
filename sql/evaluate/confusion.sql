-- The rows of one true class that got one prediction (null if undecided), and their losses.
--     log loss      = −ln P(true class)
--     squared error = Σ (P(class) − [class is true])²
{% macro square(p) -%}
{% if dialect.underflow_fails %}case when {{ sql(p) }} > {{ 1e-100 }} then {{ sql(p) }} * {{ sql(p) }} else 0 end{% else %}{{ sql(p) }} * {{ sql(p) }}{% endif %}
{%- endmacro %}
{% from "evaluate/macros.sql" import loss with context %}
select
    truth,
    chosen,
    count(*) as tally,
    {{ cast("count(*)", "float") }} as n,
    sum({{ loss("p_truth") }}) as log_loss,
    sum(
        {%+ call(class) added(classes) %}{{ square("p_%d" % class.number) }}{% endcall %}

        - {{ square("p_truth") }} + (1 - p_truth) * (1 - p_truth)
    ) as squared_error,
    sum(p_top) as expected_right,
    sum(case when likeliest = truth then 1 else 0 end) as found_right
from {{ ref("evaluate/outcomes") }} as outcomes
group by truth, chosen
