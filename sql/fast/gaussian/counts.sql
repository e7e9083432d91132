-- As gaussian/counts, with the engine's own variance, so that a class is one part and not one for each
-- value. A sum of squares would lose every digit near a large mean. Rows of different weights stay apart.
with {% for batch in batches[step] %}moments_{{ loop.index }} as (
    select
        {% for field in fields_of(*batch) %}
        {% set x = field.value %}
        count({{ x }}) as {{ field.alias("tally") }},
        {# Rounding in avg must not give a constant column a spread. #}
        coalesce({{ render("constant", x) }}, avg({{ x }})) as {{ field.alias("mean") }},
        case when {{ render("constant", x) }} is null then {{ render("variance", x) }} else 0 end as {{ field.alias("variance") }},
        {% endfor %}
        {{ groups_and_weight }}
    from {{ ref("read/rows") }} as each_row
    group by {{ groups_and_weight }}
){{ comma(loop) }}

{% endfor %}
{% for batch in batches[step] %}
{% set measured = fields_of(*batch) %}
select
    {{ groups }}, feature, value as tally, value * {{ row_weight }} as n,
    {{ case_of("feature", by_name(measured, aliases(measured, "mean"))) }} as mean,
    {{ case_of("feature", by_name(measured, aliases(measured, "variance"))) }} * value * {{ row_weight }} as m2
from (
    {{ unpivot(sql("moments_%d" % loop.index), ["unpivoted.*"], by_name(measured, aliases(measured, "tally"))) }}
) as named
where value > 0
{{ union_all(loop) }}
{% endfor %}
