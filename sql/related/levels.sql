-- The commonest levels of each category of a related table.
with observations as (
    {{ unpivot(ref("related/cells", join.slug, join=join), [], texts(join.fields.values())) }}
),

spellings as (select feature, value, count(*) as tally from observations group by feature, value {{ render("optimization_fence") }}),

keyed as (select feature, {{ cells.key("value") }} as value_key, tally from spellings),

ranked as (
    select feature, value_key, sum(tally) as tally, row_number() over (partition by feature order by sum(tally) desc, value_key) as place
    from keyed
    where value_key is not null
    group by feature, value_key
)

select feature, value_key from ranked where place <= {{ most }} and tally >= {{ least }} order by place
