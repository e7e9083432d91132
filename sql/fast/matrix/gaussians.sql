-- A number's Gaussian in a class, as a polynomial in z = x − centre.
--     log_norm − steepness × (z − shift)² = of_1 + of_z × z + of_square × z²
-- That loses digits if the Gaussian is narrow and far from the centre, so such a one stays apart.
{% from "fast/matrix/macros.sql" import measured with context %}
with {{ constants("ordinals", ["feature", "ordinal"], numbered(measured | map(attribute="name"))) }},

centred as (
    select
        ordinal, class_key, mean, log_norm, steepness,
        coalesce(median(mean) over (partition by ordinal), 0) as centre,
        mean - centre as shift,
        steepness * shift * shift > 1000 as apart
    from ordinals
    cross join (select class_key from {{ ref("classes/priors") }} as priors) as classes
    left join {{ ref("gaussian/weights") }} as weights using (feature, class_key)
)

select
    centred.*,
    case when not apart then log_norm - steepness * shift * shift else 0 end as of_1,
    case when not apart then 2 * steepness * shift else 0 end as of_z,
    case when not apart then -steepness else 0 end as of_square
from centred
