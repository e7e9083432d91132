-- What the decided rows cost: as they were predicted, and if all got the one cheapest class.
-- A pair with no price costs 0 when right and 1 when wrong.
with prices (truth, chosen, price) as ({{ values(prices) }}),

guesses (guess) as ({{ values(range(classes | length + 1) | batch(1)) }}),

-- Guess 0 is the model's own.
outcomes as (
    select guess, truth, case when guess = 0 then chosen else guess end as chosen, n
    from {{ ref("evaluate/confusion") }} as confusion
    cross join guesses
    where chosen is not null
),

bills as (
    select
        guess,
        sum(n) as n,
        sum(n * coalesce(price, case when outcomes.truth = outcomes.chosen then 0 else 1 end)) as cost
    from outcomes
    left join prices on prices.truth = outcomes.truth and prices.chosen = outcomes.chosen
    group by guess
)

select
    min(case when guess = 0 then cost end) as total_cost,
    min(case when guess = 0 then cost / n end) as mean_cost,
    min(case when guess <> 0 then cost / n end) as baseline_mean_cost
from bills
