-- A term that a feature knows: one seen at least min_count times, or a count column.
select feature, value_key, sum(n) as n, count(*) over (partition by feature) as terms
from {{ ref("counts") }} as counts
where kind = 'words' and value_key <> ''
group by feature, value_key
{% if smoothing.min_count > 1 %}
having sum(tally) >= {{ smoothing.min_count }} or feature = {{ counts_feature }}
{% endif %}
