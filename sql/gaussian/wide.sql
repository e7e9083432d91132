-- The row, and for each class the sum of its numbers' log densities.
select
    {% for class in classes %}
    {%+ call(feature) added(features_of("gaussian") | selectattr("name", "in", constants) | list) %}
    {% set bell, x, k = constants[feature.name], fields[feature.columns[0]].value, class.number - 1 %}
    {% set density %}{{ bell.peak[k] }} - {{ bell.steepness[k] }} * ({{ x }} - {{ bell.mean[k] }}) * ({{ x }} - {{ bell.mean[k] }}){% endset %}
    {% if feature.name in complete %}({{ density }}){% else %}coalesce({{ density }}, 0){% endif %}

    {% endcall %} as nbsql_gaussian_{{ class.number }},
    {% endfor %}
    earlier.*
from {{ earlier }} as earlier
