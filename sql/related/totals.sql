-- The statistics of one key's related rows{{ sql(", of those strictly before a cut-off" if join.cutoff else "") }}.
{% from "derive/macros.sql" import equal with context %}
{% from "related/macros.sql" import term with context %}
{% set groups %}{% for group in join.groups %}cutoffs.{{ group }}{{ sql("" if loop.last else ", ") }}{% endfor %}{% endset %}
select
    {% for group in join.groups %}
    cutoffs.{{ group }} as {{ group }},
    {% endfor %}
    {% for statistic, name in join.statistics.items() %}
    {% if statistic.span %}
    {{ statistic.combine }}(case when nbsql_moment >= nbsql_cutoff - {{ statistic.span }} then {{ term(statistic, join) }} end) as {{ name }}{{ comma(loop) }}
    {% else %}
    {{ statistic.combine }}({{ term(statistic, join) }}) as {{ name }}{{ comma(loop) }}
    {% endif %}
    {% endfor %}
from {{ ref("related/rows", join.slug, join=join) }} as related
join {{ ref("related/cutoffs", join.slug, join=join) }} as cutoffs
    on {{ equal("related", join.keys, "cutoffs") }}{% if join.cutoff %} and nbsql_moment < nbsql_cutoff{% endif %}

group by {{ groups }}
