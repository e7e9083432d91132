-- The table's columns, then the results.
select
    {{ listing(outputs) }}
{% if packs and dialect.loses_row_types %}
from (
    -- The first branch has no rows. It names the columns of a table that is itself a common table.
    select {{ render("pack", "nbsql_table") }} as nbsql_source{% for column in results %}, null as {{ column }}{% endfor %}

    from {{ table }} as nbsql_table
    where false
    union all
    select nbsql_source, {{ results }} from {{ ref("score/scored") }} as scored
) as scored
{% elif not fingerprint %}
from {{ ref("score/scored") }} as scored
{% else %}
from {{ table }} as nbsql_table
left join {{ ref("score/scored") }} as scored on scored.nbsql_source = {{ fingerprint }}
{% endif %}
