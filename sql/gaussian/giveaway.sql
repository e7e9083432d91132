-- A number that hardly varies once the class is known.
select feature from {{ ref("gaussian/columns") }} as pooled where variance_within < 0.005 * variance
