-- What one column of one row adds to the score of each of two rivals, and the condition that the
-- row meets there. A column's terms are summed, and each word of a text stands alone.
{% from "score/macros.sql" import condition with context %}
{% set own = sql("case when kind <> 'dependent' then %s end" % render("binary", "value")) %}
with sums as (
    select
        evidence.nbsql_row, name, role,
        {# A number may speak by its value, its bin and its being given at all. #}
        coalesce(
            max(case when substr(value, 1, 1) not in ('(', '<', '>') then {{ own }} end),
            max(nullif({{ own }}, '(present)')),
            max({{ own }})
        ) as value,
        sum(case when side = 1 then share * log_likelihood end) as for_first,
        sum(case when side = 2 then share * log_likelihood end) as for_second
    from {{ ref("score/evidence") }} as evidence
    join {{ ref("score/rivals") }} as rivals on rivals.nbsql_row = evidence.nbsql_row and rivals.class_key = evidence.class_key
    join {{ ref("score/owners") }} as owners on owners.feature = evidence.feature
    group by evidence.nbsql_row, name, role, case when kind = 'words' then value end
),

valued as (
{% if features.dependent and not spec.is_scorecard %}
    -- A column may speak only beside its parents.
    select sums.nbsql_row, sums.name, role, coalesce(sums.value, levels.value) as value, for_first, for_second
    from sums
    left join (
        select distinct nbsql_row, child, value_key
        from {{ ref("dependent/observations") }} as observations
        join {{ ref("dependent/parents") }} as parents on parents.feature = observations.feature
    ) as children on children.nbsql_row = sums.nbsql_row and child = sums.name
    left join {{ ref("dependent/levels") }} as levels on levels.name = child and levels.value_key = children.value_key
{% else %}
    select * from sums
{% endif %}
)

select
    nbsql_row, name, value, for_first, for_second,
    {{ condition(sql("name"), sql("role"), sql("value")) }} as reason
from valued
