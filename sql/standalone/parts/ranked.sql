-- The probabilities that ROC AUC is of. Of two classes, those of the one that says yes, or else of the rarer.
select truth, 0 as likeliest, class_number as feature, probability as value
from {{ ref("standalone/parts/labelled") }} as labelled
where class_number in (
    select class_number from (
        select class_number, count(*) over () as classes, row_number() over (order by class_key not in ({{ yes }}), n, class_number desc) as place
        from {{ ref("classes/priors") }} as priors
    ) as priors
    where classes > 2 or place = 1
)
