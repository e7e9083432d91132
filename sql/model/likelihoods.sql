{# Categories are always there, to give the view its columns. #}
{% for kind in all_kinds if kind.view == "likelihoods" and (kind in kinds or kind.name == "category") %}
select feature, value, class, n, probability, log_probability from {{ ref(kind.name + "/likelihoods") }} as likelihoods
{{ union_all(loop) }}
{% endfor %}
