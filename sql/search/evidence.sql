-- What one feature of one row says about one class, and its cell in an array of features by rows
-- by classes.
with places (feature, ordinal) as (
    values {% for feature in spec.features %}({{ feature.name }}, {{ loop.index0 }}){% if not loop.last %}, {% endif %}{% endfor %}

),

evidence as (
    {% for kind in kinds %}
    select nbsql_row, feature, class_key, {{ sql("sum(log_likelihood)" if kind.regroups else "log_likelihood") }} as log_likelihood
    from {{ ref(kind.name + "/evidence") }} as evidence
    {% if kind.regroups %}
    group by nbsql_row, feature, class_key
    {% endif %}
    {% if not loop.last %}
    union all
    {% endif %}
    {% endfor %}
)

select
    (ordinal * {{ rows }} + nbsql_row - 1) * {{ class_keys | length }} + class_number - 1 as cell,
    log_likelihood
from evidence
join places on places.feature = evidence.feature
join (
    with numbered (class_key, class_number) as (
        values {% for key in class_keys %}({{ key }}, {{ loop.index }}){% if not loop.last %}, {% endif %}{% endfor %}

    )
    select * from numbered
) as classes on classes.class_key = evidence.class_key
