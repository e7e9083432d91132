-- What was fitted to one cell of a feature's table, in one class. Of two classes, only the rarer has points.
select feature, parent_1, value_key, class_key, mean as points from {{ ref("counts") }} as counts where kind = 'points'
