-- How many new rows have a text, and how many of their words training never saw. Tokenising costs
-- as much as scoring does, so the words are those of the first {{ drift_texts }} texts.
{% for feature in features_of("words") %}
{% set columns = fields.values() | selectattr("name", "in", feature.columns) | list %}
{% set filled %}{% call(field) added(columns) %}case when {{ field.value }} is null then 0 else 1 end{% endcall %} > 0{% endset %}
{% set texts %}(select 1 as one, {{ columns[0].value }} from {{ ref("read/rows") }} as each_row where {{ filled }} limit {{ drift_texts }}){% endset %}
select
    {{ feature.name }} as feature,
    (select count(*) from {{ ref("read/rows") }} as each_row where {{ filled }}) as present,
{% if columns[0].numeric %}
    0 as observed,
    0 as unseen,
    {{ cast("null", "text") }} as example
{% else %}
    count(*) as observed,
    count(*) - count(known.value_key) as unseen,
    min(case when known.value_key is null then term end) as example
from {{ ref("words/tokens", loop.index, feature=feature, carry=sql("one"), texts=texts) }} as tokens
left join {{ ref("words/vocabulary") }} as known on known.feature = {{ feature.name }} and known.value_key = term
{# Most runs of words are new in any text, which says nothing of drift. #}
where term not like '% %'
{% endif %}
{% if not loop.last %}

union all

{% endif %}
{% endfor %}
