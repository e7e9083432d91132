-- A term of one feature in one row, and how many times it is there. The terms of a group of count
-- columns are the columns' names. The empty term marks a row that has a value at all.
{% from "macros.sql" import unpivot with context %}
{% set carry = groups + ([weight.value] if weight else []) %}
{% set bernoulli = reading.text_model == "bernoulli" %}
{% for feature in features_of("words") %}
{% set columns = fields.values() | selectattr("name", "in", feature.columns) | list %}
{% if columns[0].numeric %}
select {{ carry }}, {{ feature.name }} as feature, feature as term, {{ sql("sign(value)" if bernoulli else "value") }} as times
from (
    {% call(field) unpivot(ref("read/rows"), carry, columns) %}{{ field.value }}{% endcall %}

) as each_column
where value is not null
{% else %}
select {{ carry }}, {{ feature.name }} as feature, {{ say("binary", "term") }} as term, {{ 1.0 }} as times
from {{ ref("words/tokens", loop.index, feature=feature, carry=carry, texts=ref("read/rows")) }} as tokens
{% if feature.characters %}
where term <> ' '
{% endif %}
{% endif %}
{% if counting or bernoulli %}

union all

select {{ carry }}, {{ feature.name }}, '', {{ 1.0 }}
from {{ ref("read/rows") }} as each_row
where {%+ call(field) added(columns) %}case when {{ field.value }} is null then 0 else 1 end{% endcall %} > 0
{% endif %}
{% if not loop.last %}

union all

{% endif %}
{% endfor %}
