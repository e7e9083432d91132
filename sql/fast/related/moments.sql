-- The statistics of one key's related rows between two neighbouring ends of windows. Every window has
-- all such rows or none, so they count as one row at the earlier end.
{% from "derive/macros.sql" import equal with context %}
{% from "related/macros.sql" import term with context %}
{% set cutoffs = ref("related/cutoffs", join.slug, join=join) %}
{% set columns = join.measured %}
{% set so_far %}(partition by {{ join.keys }} order by nbsql_moment, is_row rows unbounded preceding){% endset %}
with events as (
    select {% for key in join.keys %}related.{{ key }}, {% endfor %}nbsql_moment, 1 as is_row{% for column in columns %}, {{ column }}{% endfor %}

    from {{ ref("related/rows", join.slug, join=join) }} as related
    join (select {{ join.keys }}, max(nbsql_cutoff) as nbsql_cutoff from {{ cutoffs }} as cutoffs group by {{ join.keys }}) as cutoffs
        on {{ equal("related", join.keys, "cutoffs") }} and nbsql_moment < nbsql_cutoff
    {% for span in ([0] + join.statistics | map(attribute="span") | list) | unique %}
    union all
    select {{ join.keys }}, nbsql_cutoff - {{ span }}, 0{% for _ in columns %}, null{% endfor %} from {{ cutoffs }} as cutoffs
    {% endfor %}
),

placed as (
    select events.*, max(case when is_row = 0 then nbsql_moment end) over {{ so_far }} as since from events
)

select
    {{ join.keys }},
    coalesce(since, min(nbsql_moment)) as nbsql_moment,
    {% for statistic, name in join.statistics.items() %}
    {{ statistic.combine }}({{ term(statistic, join) }}) as {{ name }}{{ comma(loop) }}
    {% endfor %}
from placed
where is_row = 1
group by {{ join.keys }}, since
