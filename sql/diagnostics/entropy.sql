-- One row: how much is unknown of a row's class before any feature is seen, in nats.
--     entropy = −Σ P(class) × ln P(class)
with classes as (
    select n, sum(n) over () as all_rows from {{ ref("counts") }} as counts where kind = 'class' and n > 0
)

select min(all_rows) as all_rows, count(*) as classes, sum(n * ln(all_rows / n)) / min(all_rows) as entropy
from classes
