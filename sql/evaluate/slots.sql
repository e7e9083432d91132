-- A lot's fold, under one number for its label and itself. A table with such dense keys is joined
-- without hashing.
select {{ say("position", dialect.literal(spellings), cast("nbsql_class", "text")) }} * {{ period }} + lot as slot, fold
from {{ ref("evaluate/lots") }} as lots
