-- A part of the counts, where a cell that is finer than the model's has the key of the one around it.
select
    kind, feature, parent_1, parent_2,
    {% if coarse_histograms %}
    case
        {% for width, names in coarse_histograms.items() %}
        when kind = 'histogram' and feature in ({{ names }})
            then {{ cast(cast("ceil(" ~ cast("value_key", "float") ~ " / " ~ width ~ ") * " ~ width, "integer"), "text") }}
        {% endfor %}
        else value_key
    end as value_key,
    {% else %}
    value_key,
    {% endif %}
    value, class_key, tally, n, mean, m2{% if with_folds is defined %}, fold{% endif %}

from {{ ref("count/parts") }} as parts
