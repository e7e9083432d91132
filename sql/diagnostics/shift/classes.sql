-- A prediction, its rows, and the sum of their probabilities for each class.
select nbsql_prediction, count(*){% for class in classes %}, sum({{ class.alias("p") }}){% endfor %}

from {{ ref("score/scored") }} as scored
group by nbsql_prediction
