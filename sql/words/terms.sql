-- A term of one feature in one row, and how many times it is there. The terms of a group of count
-- columns are the columns' names. The empty term marks a row that has a value at all. In counting,
-- one row here may stand for several copies of itself.
{% from "macros.sql" import unpivot with context %}
{% set carry = groups + ([weight.value] if weight else []) %}
{% set bernoulli = reading.text_model == "bernoulli" %}
{% for feature in features_of("words") %}
{% set columns = fields.values() | selectattr("name", "in", feature.columns) | list %}
{% if columns[0].numeric %}
select {{ carry }}, {{ feature.name }} as feature, feature as term, {{ sql("sign(value)" if bernoulli else "value") }} as times, 1 as copies
from (
    {% call(field) unpivot(ref("read/rows"), carry, columns) %}{{ field.value }}{% endcall %}

) as each_column
where value is not null
{% else %}
{% set in_pieces = counting and supports("split") and feature.ngrams == 1 and not (feature.characters or bernoulli) %}
{% set texts = ref("words/pieces", loop.index, field=columns[0], carry=carry) if in_pieces else ref("read/rows") %}
{% set copies = [sql("copies")] if in_pieces else [] %}
select {{ carry }}, {{ feature.name }} as feature, {{ render("binary", "term") }} as term, {{ 1.0 }} as times, {{ copies or 1 }} as copies
from {{ ref("words/tokens", loop.index, feature=feature, carry=carry + copies, texts=texts) }} as tokens
{% endif %}
{% if counting or bernoulli %}

union all

select {{ carry }}, {{ feature.name }}, '', {{ 1.0 }}, 1
from {{ ref("read/rows") }} as each_row
where {%+ call(field) added(columns) %}case when {{ field.value }} is null then 0 else 1 end{% endcall %} > 0
{% endif %}
{% if not loop.last %}

union all

{% endif %}
{% endfor %}
