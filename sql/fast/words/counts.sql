-- As words/counts, for single words. Those never span a space, so each different piece of text
-- between spaces is tokenised once, and not each of its copies.
{% for feature in features.words %}
{% set text = fields_of(feature)[0].value %}
{% set pieces %}(
        select {{ groups_and_weight }}, piece as {{ text }}, count(*) as copies
        from (select {{ groups_and_weight }}, {{ render("item", render("split", text)) }} as piece from {{ ref("read/rows") }} as each_row) as pieces
        group by {{ groups_and_weight }}, piece
    ){% endset %}
select {{ groups }}, {{ feature.name }} as feature, {{ render("binary", "term") }} as value_key, sum(copies) as tally, sum(copies * {{ row_weight }}) as n
from {{ ref("words/tokens", slug(feature), feature=feature, keep=groups_and_weight + [sql("copies")], rows=pieces) }} as tokens
group by {{ groups }}, {{ render("binary", "term") }}
union all
{% endfor %}
select {{ groups }}, feature, '', count(*), {{ weighted_count }}
from {{ ref("words/presence") }} as presence
group by {{ groups }}, feature
