-- A feature with parents, and the columns that it reads. An only parent has '' beside it.
with parents (feature, child, first_parent, second_parent) as ({{ values(lineage(features.dependent)) }})

select * from parents
