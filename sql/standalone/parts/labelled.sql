-- A labelled row's probability of one class, with classes as numbers.
{% set truths = ref("standalone/parts/truths") %}
{% set labels = ref("evaluate/labels", source=truths, target=sql("value"), classes=range(5000)) %}
select nbsql_row, truth, class_number, probability, chosen
from {{ ref("score/choice") }} as choice
join {{ truths }} as truths using (nbsql_row)
join {{ labels }} as labels on nbsql_class = truths.value
where truth is not null and (
    select nbsql_fail(case when coalesce(min(truth), 5001) > 5000 then 'no label is a class of the model; these are such as ' || coalesce(min(label), 'null') end) from {{ labels }} as labels
) is null
