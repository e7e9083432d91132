{% if has_moments %}
select feature, class, n, mean, variance from {{ ref("gaussian/likelihoods") }} as gaussians
{% else %}
select feature, value as class, n, mean, m2 as variance from {{ ref("counts") }} as counts where kind = 'gaussian'
{% endif %}
