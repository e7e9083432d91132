-- To be written into the wide plan: the Gaussians, the range that they keep to if there are
-- outliers, and each bin's weights and upper end.
{% set weights = ref("histogram/weights") %}
select * from {{ ref("gaussian/constants") }} as constants
{% for end in ["low", "high"] %}
union all
select feature, {{ end }}, 1, class_key, {{ sql(end) }} from {{ weights }} as weights where is_gaussian = 1 and abs({{ sql(end) }}) < {{ largest }}
{% endfor %}
union all
select '(bins) ' || feature, value, {{ cast("bin", "integer") }}, class_key, log_likelihood from {{ weights }} as weights
union all
select '(cuts) ' || feature, value, {{ cast("bin", "integer") }}, class_key, high from {{ weights }} as weights where high < {{ largest }}
