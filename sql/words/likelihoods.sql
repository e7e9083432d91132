-- A term in a class, for every pair.
--     multinomial   (n + alpha) / (the class's terms + alpha × vocabulary)
--     bernoulli     (rows with the term + alpha) / (the class's rows with a text + 2 × alpha)
--     complement    as multinomial, over all the other classes
{% set alpha = by_feature("feature", "alpha") %}
with counts as (
    select * from {{ ref("counts") }} as counts where kind = 'words'
),

totals as (
    select counts.feature, class_key, sum(counts.n) as n
    from counts
    {% if reading.text_model == "bernoulli" %}
    where value_key = ''
    {% else %}
    join {{ ref("words/vocabulary") }} as vocabulary
        on vocabulary.feature = counts.feature and vocabulary.value_key = counts.value_key
    {% endif %}
    group by counts.feature, class_key
),

features as (
    select feature, sum(n) as n from totals group by feature
),

pairs as (
    select
        vocabulary.feature,
        vocabulary.value_key,
        vocabulary.terms,
        priors.class_key,
        priors.class,
        coalesce(counts.n, 0) as n,
        coalesce(totals.n, 0) as class_total,
        vocabulary.n as term_total,
        features.n as feature_total
    from {{ ref("words/vocabulary") }} as vocabulary
    join features on features.feature = vocabulary.feature
    cross join {{ ref("classes/priors") }} as priors
    left join totals on totals.feature = vocabulary.feature and totals.class_key = priors.class_key
    left join counts
        on counts.feature = vocabulary.feature
        and counts.value_key = vocabulary.value_key
        and counts.class_key = priors.class_key
),

fractions as (
    select
        feature, value_key, value_key as value, terms, class_key, class, n,
        {% if reading.text_model == "complement" %}
        term_total - n + {{ alpha }} as numerator,
        feature_total - class_total + {{ alpha }} * terms as denominator
        {% else %}
        n + {{ alpha }} as numerator,
        class_total + {{ alpha }} * {{ 2 if reading.text_model == "bernoulli" else sql("terms") }} as denominator
        {% endif %}
    from pairs
),

probabilities as (
    select fractions.*, coalesce(numerator / nullif(denominator, 0), {{ 1.0 }} / terms) as probability
    from fractions
)

select probabilities.*, {{ log("probability") }} as log_probability from probabilities
