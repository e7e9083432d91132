-- The row, and for each class the sum of its terms' weights.
with sums as (
    select {{ render("broadcast", "lookup") }}
        {% for class in classes %}
        sum(times * class_{{ class.number }}) as class_{{ class.number }},
        {% endfor %}
        nbsql_row
    from {{ ref("words/terms") }} as terms
    join {{ ref("words/lookup") }} as lookup on lookup.feature = terms.feature and lookup.term = terms.term
    where times > 0
    group by nbsql_row
)

select
    {% for class in classes %}
    coalesce(sums.class_{{ class.number }}, 0) as nbsql_words_{{ class.number }},
    {% endfor %}
    earlier.*
from {{ earlier }} as earlier
left join sums on sums.nbsql_row = earlier.nbsql_row
