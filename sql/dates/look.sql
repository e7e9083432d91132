-- What one column of dates spans and, if it is written out, what its values show of their spelling.
{% from "dates/macros.sql" import is_name, number with context %}
{% from "derive/macros.sql" import cycle, moments, whole with context %}
{% set moment, written, order = date.alias("moment"), date.alias("written"), date.alias("order") %}
{% set first, middle, third = date.piece("first"), date.piece("second"), date.piece("third") %}
{# A date of three numbers, whose year is not plainly first. #}
{% set numeric %}{{ order }} in ('dmy', 'mdy', 'either') and not {{ is_name(first) }} and not {{ is_name(middle) }}{% endset %}
select
    min({{ moment }}) as earliest,
    max({{ moment }}) as latest,
    min({{ cycle(moment, day) }}) as earliest_clock,
    max({{ cycle(moment, day) }}) as latest_clock,
    avg(case when {{ cycle(moment, day) }} = 0 then {{ 1.0 }} when {{ moment }} is not null then 0 end) as midnights
    {%- if not date.typed %},
    min(case when {{ moment }} is null and not {{ date.is_missing }} and coalesce({{ order }}, '') <> 'either' then {{ written }} end) as unreadable,
    min(case when {{ order }} = 'either' then {{ written }} end) as doubtful,
    min(case when {{ numeric }} and {{ order }} = 'dmy' then case when {{ number(first) }} > 12 then {{ written }} end end) as day_first,
    min(case when {{ numeric }} and {{ order }} = 'mdy' then {{ written }} end) as month_first,
    count(distinct case when {{ numeric }} and length({{ third }}) = 2 then {{ first }} end) as firsts,
    count(distinct case when {{ numeric }} and length({{ third }}) = 2 then {{ third }} end) as thirds,
    max(case when {{ numeric }} and length({{ third }}) = 2 then {{ third }} end) as highest_third,
    min(case when {{ date.alias("stamp") }} is null and {{ moment }} is not null then abs({{ date.alias("number") }}) end) as smallest,
    max(case when {{ date.alias("stamp") }} is null and {{ moment }} is not null then abs({{ date.alias("number") }}) end) as largest
    {%- endif %}

from {{ moments(side) }} as moments
