-- A piece of text between spaces, and how often it is there. Single words never span a space, so
-- each different piece is tokenised once, not each of its copies.
with pieces as (
    select {{ carry }}, {{ render("item", render("split", field.value)) }} as piece
    from {{ ref("read/rows") }} as each_row
)

select {{ carry }}, piece as {{ field.value }}, count(*) as copies
from pieces
group by {{ carry }}, piece
