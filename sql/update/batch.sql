-- A count of a batch, as its fingerprint sees it. A histogram is taken whole, since the model's
-- cells may be coarser when the batch comes again.
select * from (
    select feature, parent_1, parent_2, value_key, class_key, tally, n, mean, m2
    from {{ ref("counts") }} as counts
    where kind <> 'histogram'
    {% if spec.histograms %}

    union all

    select feature, '', '', '', class_key, {{ cast("tally", "integer") }}, n, mean, m2 from {{ ref("histogram/moments") }} as moments
    {% endif %}
) as counts
{% if most %}
order by tally desc{% for key in ["feature", "parent_1", "parent_2", "value_key", "class_key"] %}, {{ render("binary", key) }}{% endfor %}

limit {{ most }}
{% endif %}
