-- The row, and for each class the sum of its numbers' log densities: each curve's log_norm, less its
-- drop at x. The peaks of numbers that every row has come first, where a planner adds them up once.
{% set features = features_of("gaussian", "histogram") | selectattr("name", "in", constants) | list %}
{% set always = features | selectattr("name", "in", complete) | rejectattr("name", "in", bins) | list %}
select
    {% for class in classes %}
    {% set k = class.number - 1 %}
    {%+ call(feature) added(always) %}{{ constants[feature.name].log_norm[k] }}{% endcall %} - {%+ call(feature) added(features) %}
    {% set bell, x = constants[feature.name], fields[feature.columns[0]].value %}
    {% set drop %}{{ bell.steepness[k] }} * ({{ x }} - {{ bell.mean[k] }}) * ({{ x }} - {{ bell.mean[k] }}){% endset %}
    {% if feature.name in bins %}
    case when {{ x }} > {{ bell.low[k] if "low" in bell else -largest }} and {{ x }} <= {{ bell.high[k] if "high" in bell else largest }} then {{ drop }} - {{ bell.log_norm[k] }} else 0 end
    {% elif feature.name in complete %}
    {{ drop }}
    {% else %}
    coalesce({{ drop }} - {{ bell.log_norm[k] }}, 0)
    {% endif %}
    {% endcall %} as nbsql_gaussian_{{ class.number }},
    {% endfor %}
    earlier.*
from {{ earlier }} as earlier
