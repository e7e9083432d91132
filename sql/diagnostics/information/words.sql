-- What a text tells of a row's class. Counts of single terms cannot say it exactly, so this takes
-- each term of a text to remove the same share of the uncertainty that is left.
--     share = one term's mutual information with the class, less chance, / entropy
--     nats  = entropy × (1 − (1 − share) ^ terms in a text) × the share of rows with a text
with sizes as (
    select
        feature,
        sum(case when value_key = '' then n end) as texts,
        sum(case when value_key <> '' then n end) as terms
    from {{ ref("counts") }} as counts
    where kind = 'words'
    group by feature
),

one_term as (
    select sizes.*, entropy, all_rows, (nats - chance) / terms / entropy as told
    from {{ ref("diagnostics/dependence", 3, table=ref("words/known"), counted=true) }} as dependence
    join sizes on sizes.feature = dependence.feature
    cross join {{ ref("diagnostics/entropy") }} as uncertainty
    where nats > chance
)

select
    feature,
    entropy * texts / all_rows * case
        when told >= 1 then 1
        else 1 - {{ exp("ln(1 - told) * terms / texts") }}
    end as nats
from one_term
