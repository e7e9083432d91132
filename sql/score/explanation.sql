-- What explain gives: the terms that sum to a row's score for a class, the prior first.
select
    nbsql_row as {{ dialect.identifier("row") }},
    {{ label("class") }} as class,
    feature,
    value,
    log_likelihood
    {%- if worked %},
    numerator,
    denominator,
    times
    {%- endif %}

from {{ ref("score/evidence") }} as evidence
join (select class_key, class, class_number from {{ ref("classes/priors") }} as priors) as classes
    on classes.class_key = evidence.class_key
order by
    nbsql_row,
    class_number,
    case feature
        when '(prior)' then 0
        {% for feature in spec.features %}
        when {{ feature.name }} then {{ loop.index }}
        {% endfor %}
    end,
    {{ render("binary", "value") }}
