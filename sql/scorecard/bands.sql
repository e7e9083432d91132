-- A level, and its band: a run of a number's bins, or one of a category's commonest levels.
select feature as name, value_key as level_key, parent_1 as value_key, value from {{ ref("counts") }} as counts where kind = 'band'
