-- A row that has a known term, and for each class the sum of its terms' weights.
select {{ render("broadcast", "weights") }}
    {% for class in classes %}
    sum(times * {{ class.alias("for") }}) as {{ class.alias("words") }},
    {% endfor %}
    nbsql_row as nbsql_words_row
from {{ ref("words/observations") }} as terms
join {{ ref("fast/wide/term_weights") }} as weights on weights.feature = terms.feature and weights.term = terms.term
group by nbsql_row
