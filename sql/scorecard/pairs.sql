-- What an entry, which is a band of each of two columns, adds to a class's score: its points.
select
    entries.feature, entries.parent_1, entries.parent_2, entries.value_key, entry,
    own.value || ' & ' || other.value as value, priors.class_key,
    coalesce(points, 0) as log_likelihood, {{ cast("null", "float") }} as numerator, {{ cast("null", "float") }} as denominator
from {{ asked if asked is defined and asked else ref("dependent/entries") }} as entries
join {{ ref("dependent/parents") }} as parents on parents.feature = entries.feature
join {{ ref("dependent/levels") }} as own on own.name = child and own.value_key = entries.value_key
join {{ ref("dependent/levels") }} as other on other.name = first_parent and other.value_key = entries.parent_1
cross join {{ ref("classes/priors") }} as priors
left join {{ ref("scorecard/points") }} as fitted
    on fitted.feature = entries.feature and fitted.parent_1 = entries.parent_1
    and fitted.value_key = entries.value_key and fitted.class_key = priors.class_key
