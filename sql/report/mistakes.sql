-- One of the wrong predictions that gave the true class the least probability.
select
    nbsql_row,
    truth,
    chosen,
    p_truth{% for ordinal in range(kept) %}, nbsql_kept_{{ ordinal + 2 }}{% endfor %}

from {{ ref("evaluate/outcomes") }} as outcomes
where chosen <> truth
order by p_truth, nbsql_row
limit {{ most }}
