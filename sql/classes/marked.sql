-- Any one row that has `marker` in place of one of its `numbers`.
select 1 as found
from {{ source }} as source
where {{ marker }} in ({% for cell in numbers %}{{ render("trim", cell) }}{% if not loop.last %}, {% endif %}{% endfor %})
limit 1
