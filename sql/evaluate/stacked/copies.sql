-- A feature, or the target, in one fold's model, and the name that keeps it apart from the others'.
with copies (feature, fold, name) as (
    values
    {% for feature in [spec.target] + spec.features | map(attribute="name") | list %}
        {% for fold in folds %}({{ feature }}, {{ fold }}, {{ fold ~ " " ~ feature }}){% if not loop.last %}, {% endif %}{% endfor %}{% if not loop.last %},{% endif %}

    {% endfor %}
)

select * from copies
