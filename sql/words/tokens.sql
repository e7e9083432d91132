-- A term of one text, once for each time that it is there: a word, a run of words, or a run of
-- characters. Words are runs of letters, marks and digits, in any script and in lower case.
{% set text = fields_of(feature)[0].value %}
{% set words = render("words", cells.folded(text)) %}
{% set kept = render("without", words, dialect.literal(reading.stop_words)) if reading.stop_words else words %}
{# Among characters, spaces mark where words begin and end. #}
{% set content = render("concat", render("concat", "' '", render("spaced", kept)), "' '") if feature.characters else kept %}
with texts as (
    select {{ keep }}, {{ content }} as content
    from {{ rows }} as each_row
    where {{ text }} is not null
    {{ render("optimization_fence") }}
),

terms as (
{% for size in range(1, feature.ngrams + 1) %}
{% set terms = render("slices" if feature.characters else "runs", "content", size | string) if feature.characters or size > 1 else "content" %}
{% set terms = render("unique", terms) if reading.text_model == "bernoulli" else terms %}
    select {{ keep }}, {{ render("item", terms) }} as term from texts {{ render("items", terms) }}
    {{ union_all(loop) }}
{% endfor %}
)

select * from terms where term <> {{ " " if feature.characters else "" }}
