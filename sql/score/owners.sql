-- A feature, a column that its evidence is put down to, and that column's share of it.
with owners (feature, name, share, kind, role) as ({{ values(owners(spec)) }})

select * from owners
