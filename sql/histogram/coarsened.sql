-- A part of the counts, where a cell that is finer than the model's has the key of the one around it.
select
    kind, feature, parent_1, parent_2,
    case
        {% for width, names in coarse_histograms.items() %}
        {% set upper_end %}ceil({{ cast("value_key", "float") }} / {{ width }}) * {{ width }}{% endset %}
        when kind = 'histogram' and feature in ({{ names }}) then {{ cast(cast(upper_end, "integer"), "text") }}
        {% endfor %}
        else value_key
    end as value_key,
    value, class_key, tally, n, mean, m2{{ sql(", fold" if with_folds is defined else "") }}
from {{ ref("count/parts") }} as parts
