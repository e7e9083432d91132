-- What each time that a term is there adds to a class's score: its points. Every text has the term ''.
with terms as (
    select feature, value_key from {{ ref("words/vocabulary") }} as vocabulary
    union all
    select distinct feature, value_key from {{ ref("counts") }} as counts where kind = 'words' and value_key = ''
)

select
    terms.feature, terms.value_key as term, priors.class_key, coalesce(points, 0) as log_likelihood,
    {{ cast("null", "float") }} as numerator, {{ cast("null", "float") }} as denominator
from terms
cross join {{ ref("classes/priors") }} as priors
left join {{ ref("scorecard/points") }} as fitted
    on fitted.feature = terms.feature and fitted.value_key = terms.value_key and fitted.class_key = priors.class_key
