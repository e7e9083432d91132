-- The rows of one true class that got one prediction (null if undecided), and their losses.
--     log loss      = −ln P(true class), with P at least 2⁻⁵², so that one row cannot make it infinite
--     squared error = Σ (P(class) − [class is true])²
{% set least = 2.0 ** -52 %}
select
    truth,
    chosen,
    count(*) as tally,
    {{ cast("count(*)", "float") }} as n,
    sum(-ln(case when p_truth > {{ least }} then p_truth else {{ least }} end)) as log_loss,
    {# PostgreSQL raises an error where a square underflows. #}
    sum(
        (1 - p_truth) * (1 - p_truth) + {%+ call(class) added(classes) %}
        case when truth <> {{ class.number }} and p_{{ class.number }} > {{ 1e-100 }} then p_{{ class.number }} * p_{{ class.number }} else 0 end
        {% endcall %}

    ) as squared_error,
    sum(p_top) as expected_right,
    sum(case when likeliest = truth then 1 else 0 end) as found_right
from {{ ref("evaluate/outcomes") }} as outcomes
group by truth, chosen
