-- The parts of a model that has forgotten one fold of its rows.
select kind, feature, parent_1, parent_2, value_key, value, class_key, tally, n, mean, m2 from {{ ref("counts") }} as counts
union all
select kind, feature, parent_1, parent_2, value_key, null, class_key, -tally, -n, mean, -m2 from {{ parts }} as parts where fold = {{ fold }}
