-- One of the terms that speak most for a class, which has it `least` times or more.
--     ratio = the term's share of the class's terms / its share of the other classes' terms
-- One more sighting, spread evenly, keeps the ratio finite. Terms are ranked by
-- ln(ratio) × ln(1 + n), so that neither a rare accident nor a word like "the" comes first.
-- In a scorecard, a term's points stand for ln(ratio).
with margins as (
    select
        feature, value_key, class_key, tally, n,
        sum(n) over (partition by feature, value_key) as with_term,
        sum(n) over (partition by feature, class_key) as in_class,
        sum(n) over (partition by feature) as in_all
    from {{ ref("words/known") }} as known
    where n > 0
),

ratios as (
    select
        feature, value_key, class_key, n,
        (n / in_class + 1 / in_all) / ((with_term - n) / (in_all - in_class) + 1 / in_all) as ratio
    from margins
    where in_all > in_class and tally >= {{ least }}
),

ranked as (
    select
        feature, value_key, class_key, ratios.n, ratio,
        row_number() over (
            partition by feature, class_key
            order by {{ sql("round(points * 1e9)" if spec.is_scorecard else "ln(ratio)") }} * ln(1 + ratios.n) desc, {{ render("binary", "value_key") }}
        ) as ordinal
    from ratios
    {% if spec.is_scorecard %}
    join {{ ref("diagnostics/centred") }} as cells using (feature, value_key, class_key)
    {% endif %}
    where ratio > 1{{ sql(" and points > 0" if spec.is_scorecard else "") }}
)

select feature, class, value_key as term, ranked.n, ratio
from ranked
join {{ ref("classes/priors") }} as priors on priors.class_key = ranked.class_key
where ordinal <= {{ most }}
order by class_number, ordinal
