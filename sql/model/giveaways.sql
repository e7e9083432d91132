-- A feature that gives the label away.
{% for kind in all_kinds if exists(kind.name + "/giveaway") %}
select feature from {{ ref(kind.name + "/giveaway") }} as giveaway
{% if not loop.last %}
union all
{% endif %}
{% endfor %}
