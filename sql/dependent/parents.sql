-- A feature with parents, and the columns that it reads. An only parent has '' beside it.
with terms (feature, child, first_parent, second_parent) as (
    values
    {% for feature in features_of("dependent") %}
        ({{ feature.name }}, {{ feature.columns[0] }}, {{ (feature.parents + ("",))[:2] }}){% if not loop.last %},{% endif %}

    {% endfor %}
)

select * from terms
