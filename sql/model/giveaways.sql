-- A feature that gives the label away.
{% for kind in all_kinds if exists(kind.name + "/giveaway") and (kind in kinds or kind.name == "category") %}
select feature from {{ ref(kind.name + "/giveaway") }} as giveaway
{% if not loop.last %}
union all
{% endif %}
{% endfor %}
