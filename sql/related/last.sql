{% from "derive/macros.sql" import equal with context %}
{% set groups %}{% for key in join.keys %}related.{{ key }}{{ sql("" if loop.last else ", ") }}{% endfor %}{% endset %}
{% if join.cutoff %}
-- The values of a key's last row before some cut-off. Rows of one moment give their greatest.
select {{ groups }}, nbsql_moment{% for column in join.copied %}, max({{ column }}) as {{ column }}{% endfor %}

from {{ ref("related/rows", join.slug, join=join) }} as related
join (select distinct {{ join.keys }}, {{ join.latest }} from {{ ref("related/totals", join.slug, join=join) }} as totals) as wanted
    on {{ equal("related", join.keys, "wanted") }} and nbsql_moment = {{ join.latest }}
group by {{ groups }}, nbsql_moment
{% else %}
-- The values of a key's one row.
select {{ groups }}{% for column in join.copied %}, max({{ column }}) as {{ column }}{% endfor %}

from {{ ref("related/rows", join.slug, join=join) }} as related
join {{ ref("related/cutoffs", join.slug, join=join) }} as wanted on {{ equal("related", join.keys, "wanted") }}
group by {{ groups }}
{% if supports("fail") %}
{% set message = dialect.literal("nbsql: " + join.link.name + " has more than one row for the key ") %}
having case when count(*) > 1 then {{ render("fail", render("concat", message, cast("min(related." ~ join.keys[0] ~ ")", "text"))) }} else 1 end = 1
{% endif %}
{% endif %}
