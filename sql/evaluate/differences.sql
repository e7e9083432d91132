-- The rows of the positive class, or the others: how many, and the sums of each row's difference
-- between two models, and of its square.
{% set figures = ["accuracy", "log_loss", "roc_auc"] %}
with differences as (
    select champion.hit{% for figure in figures %}, challenger.{{ sql(figure) }} - champion.{{ sql(figure) }} as {{ sql(figure) }}{% endfor %}

    from {{ champion }} as champion
    join {{ challenger }} as challenger on challenger.nbsql_number = champion.nbsql_number
)

select count(*){% for figure in figures %}, sum({{ sql(figure) }}), sum({{ sql(figure) }} * {{ sql(figure) }}){% endfor %}

from differences
group by hit
