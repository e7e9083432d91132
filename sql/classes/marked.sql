-- Any one row that has `marker` in place of one of its `numbers`.
select 1 as found
from {{ source }} as source
where {{ marker }} in ({% for cell in numbers %}{{ render("trim", cell) }}{{ comma(loop) }}{% endfor %})
limit 1
