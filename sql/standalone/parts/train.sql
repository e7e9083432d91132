-- The model: the counts, its settings and its columns' roles. Or else what is wrong.
{% set counts, roles = ref("count/merge"), ref("standalone/parts/roles") %}
{% set alpha = cast(parameter("alpha", 2), "float") %}
with classes as (select count(*) as classes, sum(tally) as labelled from {{ counts }} as counts where kind = 'class'),

problems as (
    select 'alpha must be 0 or more' as problem where not coalesce({{ alpha }} between 0 and 1e40, false)
    union all select 'no column is left to learn from; name one in category, number or text' from {{ roles }} as roles having count(case when role in ('category', 'number', 'text') then 1 end) = 0
    union all select 'the target has ' || classes || ' classes in ' || coalesce(labelled, 0) || ' rows; choose another'
    from classes where classes not between 2 and 5000 or labelled >= 20 and classes > 0.9 * labelled
    union all select 'the label ' || value || ' may mean that there is none; make it null, or spell it out'
    from {{ ref("count/parts") }} as parts where kind = 'class' and value in ({{ doubtful_labels }})
),

model as (
    select * from {{ counts }} as counts
    union all select 'setting', 'alpha', '', '', '', '', null, 0, {{ alpha }}, null, null
    union all select 'column', feature, type, '', role, reason, null, 0, width, null, null
    from {{ roles }} as roles left join {{ ref("standalone/parts/final_widths") }} as widths using (feature)
)

select * from model where (select nbsql_fail(min(problem)) from problems) is null
