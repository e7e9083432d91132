-- A term of one text, once for each time that it is there: a word, a run of words, or a run of
-- characters. Words are runs of letters, marks and digits, in any script and in lower case.
{% set field = fields[feature.columns[0]] %}
{% set loose = supports("loose_words") and feature.ngrams == 1 and not feature.characters %}
{% set words = render("loose_words" if loose else "words", cells.folded(field.value)) %}
{% set kept = render("without", words, dialect.literal(reading.stop_words)) if reading.stop_words else words %}
with texts as (
    select
        {{ carry }},
        {% if feature.characters %}
        {# The spaces mark where words begin and end. #}
        {{ render("concat", render("concat", "' '", render("spaced", kept)), "' '") }} as content
        {% else %}
        {{ kept }} as content
        {% endif %}
    from {{ texts }} as each_row
    where {{ field.value }} is not null
    {{ render("optimization_fence") }}
),

terms as (
{% for size in range(1, feature.ngrams + 1) %}
{% set terms = render("slices" if feature.characters else "runs", "content", size | string) if feature.characters or size > 1 else "content" %}
{% set terms = render("unique", terms) if reading.text_model == "bernoulli" else terms %}
    select {{ carry }}, {{ render("item", terms) }} as term
    from texts {{ render("items", terms) }}
{% if not loop.last %}
    union all
{% endif %}
{% endfor %}
)

select * from terms where term <> {{ " " if feature.characters else "" }}
