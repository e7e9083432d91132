{% for kind in all_kinds if exists("diagnostics/leakage/" + kind.name) and (kind in kinds or kind.name == "category") %}
select feature from {{ ref("diagnostics/leakage/" + kind.name) }} as leakage
{{ union_all(loop) }}
{% endfor %}
