-- A term of one feature in one row, and how many times it is there. The terms of a group of count
-- columns are the columns' names.
{% for feature in features.words %}
{% if feature.name == counts_feature %}
select {{ groups_and_weight }}, {{ feature.name }} as feature, feature as term, {{ sql("sign(value)" if reading.text_model == "bernoulli" else "value") }} as times
from (
    {{ unpivot(ref("read/rows"), groups_and_weight, numbers(fields_of(feature))) }}
) as each_column
where value is not null
{% else %}
select {{ groups_and_weight }}, {{ feature.name }} as feature, {{ render("binary", "term") }} as term, {{ 1.0 }} as times
from {{ ref("words/tokens", slug(feature), feature=feature, keep=groups_and_weight, rows=ref("read/rows")) }} as tokens
{% endif %}
{{ union_all(loop) }}
{% endfor %}
