-- A number's moments in one class: n, the mean, and m2, the sum of squared deviations. A sum of
-- squares would lose every digit near a large mean. Rows of different weights stay apart here, as
-- do all rows where the engine has no variance: count/merge combines them.
{% from "macros.sql" import by_groups, unpivot, weighted_count with context %}
{% set features = features_of("gaussian") %}
{% set apart = groups + ([weight.value] if weight else []) %}
{% set each = weight.value if weight else 1 %}
{% if supports("variance") %}
{# Each number takes three columns, of which an engine allows only so many. #}
{% set batches = features | batch(dialect.max_columns // 4) | list %}
with {% for some in batches %}moments_{{ loop.index }} as (
    select
        {% for feature in some %}
        {% set field = fields[feature.columns[0]] %}
        {% set x = field.value %}
        count({{ x }}) as {{ field.alias("tally") }},
        {# Rounding in avg must not give a constant column a spread. #}
        coalesce({{ render("constant", x) }}, avg({{ x }})) as {{ field.alias("mean") }},
        case when {{ render("constant", x) }} is null then {{ render("variance", x) }} else 0 end as {{ field.alias("variance") }},
        {% endfor %}
        {{ apart }}
    from {{ ref("read/rows") }} as each_row
    group by {{ apart }}
),

named_{{ loop.index }} as (
    {% call(feature) unpivot(sql("moments_" ~ loop.index), ["unpivoted.*"], some) %}{{ fields[feature.columns[0]].alias("tally") }}{% endcall %}

){% if not loop.last %},{% endif %}


{% endfor %}
{% for some in batches %}
select
    {{ by_groups() }}feature,
    value as tally,
    value * {{ each }} as n,
    {% for moment in ["mean", "variance"] %}
    case feature
        {% for feature in some %}
        when {{ feature.name }} then {{ fields[feature.columns[0]].alias(moment) }}
        {% endfor %}
    end {% if loop.first %}as mean,{% else %}* value * {{ each }} as m2{% endif %}

    {% endfor %}
from named_{{ loop.index }}
where value > 0
{% if not loop.last %}

union all

{% endif %}
{% endfor %}
{% else %}
select {{ by_groups() }}feature, count(*) as tally, {{ weighted_count() }} as n, value as mean, 0 as m2
from (
    {% call(feature) unpivot(ref("read/rows"), apart, features) %}{{ fields[feature.columns[0]].value }}{% endcall %}

) as observations
where value is not null
group by {{ by_groups() }}feature, value
{% endif %}
