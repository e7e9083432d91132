-- One window's statistics at each cut-off. A sliding frame would take some engines the square of the
-- rows. So time is cut into blocks as long as the window, which is then the end of one block and
-- the start of the next: two running totals, each read off by a probe among the rows.
{% from "derive/macros.sql" import cycle with context %}
{% set statistics = join.statistics | selectattr("window", "eq", window) | list %}
{% set span, cutoffs = statistics[0].span, ref("related/cutoffs", join.slug, join=join) %}
{% set nothing %}{% for _ in statistics %}, null{% endfor %}{% endset %}
{% set block %}{{ join.keys }}{% if span %}, nbsql_moment - {{ cycle("nbsql_moment", span) }}{% endif %}{% endset %}
with events as (
    select {{ join.keys }}, nbsql_moment, nbsql_moment as nbsql_cutoff, 'row' as event{% for statistic in statistics %}, {{ join.statistics[statistic] }}{% endfor %}

    from {{ ref("fast/related/moments", join.slug, join=join) }} as moments
    union all
    select {{ join.keys }}, nbsql_cutoff, nbsql_cutoff, 'end'{{ nothing }} from {{ cutoffs }} as cutoffs
    {% if span %}
    union all
    select {{ join.keys }}, nbsql_cutoff - {{ span }}, nbsql_cutoff, 'begin'{{ nothing }} from {{ cutoffs }} as cutoffs
    {% endif %}
),

-- At one moment, probes sort before rows.
running as (
    select
        {{ join.groups }}, event,
        {% for statistic in statistics %}
        {% set name = join.statistics[statistic] %}
        {% set total %}{{ statistic.combine }}({{ name }}){% endset %}
        {% if span %}case when event = 'begin' then {{ total }} over backwards else {{ total }} over forwards end{% else %}{{ total }} over forwards{% endif %} as {{ name }}{{ comma(loop) }}
        {% endfor %}
    from events
    window forwards as (partition by {{ block }} order by nbsql_moment, event rows unbounded preceding)
    {%- if span %},
        backwards as (partition by {{ block }} order by nbsql_moment desc, event desc rows unbounded preceding)
    {%- endif %}

)

select {{ join.groups }}{% for statistic in statistics %}, {{ statistic.combine }}({{ join.statistics[statistic] }}) as {{ join.statistics[statistic] }}{% endfor %}

from running
where event <> 'row'
group by {{ join.groups }}
