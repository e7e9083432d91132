-- What count/merge adds up for a change: the stored counts, and the incoming ones with a sign.
-- Only a new level brings its spelling, so that a class's p_ column keeps its name. A level with
-- none is shown as its key, which is how a label that is no text must be written.
with known as (
    select distinct feature, value_key from {{ ref("counts") }} as counts
)

select kind, feature, parent_1, parent_2, value_key, nullif(value, value_key) as value, class_key, tally, n, mean, m2
from {{ ref("counts") }} as counts

union all

select
    kind, incoming.feature, parent_1, parent_2, incoming.value_key,
    case when known.feature is null{% if spec.label_type != "text" %} and kind <> 'class'{% endif %} then value end,
    class_key,
    {{ sign }} * tally,
    {{ sign }} * n,
    mean,
    {{ sign }} * m2
from {{ ref("update/incoming") }} as incoming
left join known on known.feature = incoming.feature and known.value_key = incoming.value_key
