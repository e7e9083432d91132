-- What one feature of one row says about one class, and its cell in an array of features by rows
-- by classes.
with features (feature, ordinal) as ({{ values(numbered(spec.features | map(attribute="name"))) }}),

classes (class_key, class_number) as ({{ values(numbered(class_keys)) }}),

evidence as (
    {% for kind in kinds %}
    select nbsql_row, feature, class_key, {{ sql("sum(log_likelihood)" if kind.regroups else "log_likelihood") }} as log_likelihood
    from {{ ref(kind.name + "/evidence") }} as evidence
    {% if kind.regroups %}
    group by nbsql_row, feature, class_key
    {% endif %}
    {{ union_all(loop) }}
    {% endfor %}
)

select
    ((ordinal - 1) * {{ rows }} + nbsql_row - 1) * {{ class_keys | length }} + class_number - 1 as cell,
    log_likelihood
from evidence
join features on features.feature = evidence.feature
join classes on classes.class_key = evidence.class_key
