-- What explain gives: the terms that sum to a row's score for a class, the prior first.
select
    nbsql_row as {{ dialect.identifier("row") }}, {{ label("class") }} as class, feature, value,
    log_likelihood{{ sql(", numerator, denominator, times" if worked else "") }}
from {{ ref("score/evidence") }} as evidence
join (select class_key, class, class_number from {{ ref("classes/priors") }} as priors) as classes using (class_key)
order by
    nbsql_row, class_number, {{ case_of("feature", dict(numbered(spec.features | map(attribute="name"))), 0) }}, {{ render("binary", "value") }}
