-- One row that holds the whole model: each class with its weights as lists, and what a value is
-- looked up in.
{% from "fast/matrix/macros.sql" import looks_up, measured with context %}
with classes as (
    select class_key, class_number, log_probability as log_prior from {{ ref("classes/priors") }} as priors
),

by_class as (
    select *
    from classes
    {% if looks_up %}
    left join (
        select class_key, list(log_likelihood order by entry) as weights
        from {{ ref("fast/matrix/entries") }} as entries
        group by class_key
    ) as entries using (class_key)
    {% endif %}
    {% if measured %}
    join (
        select
            class_key,
            flatten(list([of_1, of_z, of_square] order by ordinal)) as coefficients,
            list({ordinal: ordinal, mean: mean, log_norm: log_norm, steepness: steepness} order by ordinal) filter (where apart) as apart
        from {{ ref("fast/matrix/gaussians") }} as gaussians
        group by class_key
    ) as gaussians using (class_key)
    {% endif %}
)

select
    {% if features.category %}
    (select buckets from {{ ref("fast/matrix/levels") }} as levels) as buckets,
    {% endif %}
    {% if features.histogram %}
    (
        select list(bins order by ordinal)
        from range(1, {{ measured | length + 1 }}) as ordinals (ordinal)
        left join (
            select ordinal, list(distinct {low: low, high: high, is_gaussian: is_gaussian, entry: entry}) as bins
            from {{ ref("fast/matrix/entries") }} as entries
            where low is not null
            group by ordinal
        ) as binned using (ordinal)
    ) as bins,
    {% endif %}
    {% if measured %}
    (
        select list(centre order by ordinal)
        from (select distinct ordinal, centre from {{ ref("fast/matrix/gaussians") }} as gaussians) as centres
    ) as centres,
    {% endif %}
    list(by_class order by class_number) as classes,
    list(class_number order by class_number) as class_numbers,
    list(log_prior order by class_number) as log_priors
from by_class
