-- How many new rows have a text, and how many of their words training never saw. Tokenising costs
-- as much as scoring does, so the words are those of the first {{ drift_texts }} texts.
{% for feature in features.words %}
{% set filled %}{{ ref("read/rows") }} as each_row where {{ any_present(fields_of(feature)) }}{% endset %}
{% set first_texts %}(select 1 as one, {{ fields_of(feature)[0].value }} from {{ filled }} limit {{ drift_texts }}){% endset %}
select
    {{ feature.name }} as feature,
    (select count(*) from {{ filled }}) as present,
{% if feature.name == counts_feature %}
    0 as observed, 0 as unseen, {{ cast("null", "text") }} as example
{% else %}
    count(*) as observed,
    count(*) - count(known.value_key) as unseen,
    min(case when known.value_key is null then term end) as example
from {{ ref("words/tokens", slug(feature), feature=feature, keep=sql("one"), rows=first_texts) }} as tokens
left join {{ ref("words/vocabulary") }} as known on known.feature = {{ feature.name }} and known.value_key = term
{# Most runs of words are new in any text, which says nothing of drift. #}
where term not like '% %'
{% endif %}
{{ union_all(loop) }}
{% endfor %}
