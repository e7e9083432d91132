-- One feature of one new row, and the key of its value.
with observations as (
    {{ unpivot(ref("read/rows"), ["nbsql_row"], texts(features.category)) }}
)

select nbsql_row, feature, {{ cells.level(cells.key("value")) }} as match_key from observations
