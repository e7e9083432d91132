-- A label as it is spelt in the rows, and the number of its class. Labels that the model never saw
-- are numbered after its own. A missing label has no number.
{% set text = cells.level_text("nbsql_class", label_family, spec.label) %}
with spellings as (
    select {{ target }} as nbsql_class, count(*) as tally
    from {{ source }} as source
    group by {{ target }}
),

keyed as (
    select spellings.*, {{ cells.class_key(text) }} as label_key, {{ cells.spelling(text) }} as label
    from spellings
    {{ render("optimization_fence") }}
),

matched as (
    select keyed.*, class_number
    from keyed
    left join {{ ref("classes/matches") }} as matches on matches.match_key = label_key
    left join {{ ref("classes/priors") }} as priors on priors.class_key = matches.value_key
)

select
    nbsql_class,
    label,
    tally,
    case
        when label_key is null then null
        when class_number is not null then class_number
        else {{ classes | length }} + dense_rank() over (
            partition by case when label_key is null then 0 else class_number end order by label_key
        )
    end as truth
from matched
