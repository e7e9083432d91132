-- A labelled row and what the model made of it, with classes as numbers. A class that this model
-- lacks, as a fold's may, has probability 0.
select {{ render("broadcast", "labels") }}
    {{ leading(passed) }}
    {% for class in all_classes %}
    {{ own[class.key].alias("p") if class.key in own else 0.0 }} as p_{{ class.number }},
    {% endfor %}
    case nbsql_prediction
        {% for class in all_classes if class.key in own %}
        when {{ own[class.key].label }} then {{ class.number }}
        {% endfor %}
    end as chosen,
    labels.truth
from {{ ref("score/scored") }} as scored
join {{ ref("evaluate/labels") }} as labels on labels.nbsql_class = scored.nbsql_kept_1
where labels.truth is not null
