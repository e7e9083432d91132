-- A feature with parents, and the columns that it reads. An only parent has '' beside it.
with {{ constants("parents", ["feature", "child", "first_parent", "second_parent"], lineage(features.dependent)) }}

select * from parents
