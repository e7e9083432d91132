{% if dynamic and training %}
select * from jsonb_to_recordset($1) as roles (feature text, role text, reason text, type text)
{% elif training %}
select *, feature as name from nbsql_choose_roles(source, target, ignore, category, number, text)
{% else %}
-- The model's columns, as these rows spell them.
select feature, value_key as role, name
from {{ ref("counts") }} left join nbsql_types(source) on lower(name) = lower(feature)
where kind = 'column' and value_key in ({{ wanted | default(["category", "number", "text"]) }})
    and case when name is null then nbsql_fail('the rows have no column ' || feature) else true end
{% endif %}
