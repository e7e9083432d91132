-- A cell of a number's histogram in one class: its rows, and the moments of their values. A cell
-- runs from one number of `precision` significant bits up to the next, so cells are the same for
-- any rows and their counts add up. Its key is its upper end's position among numbers of 42 bits.
{% set splitter = by_precision(features.histogram, splitter_for) %}
{% set step %}case when value > nearest then {{ by_precision(features.histogram, cell_width) }} else 0 end{% endset %}
with observations as (
    {{ unpivot(ref("read/rows"), groups_and_weight, numbers(features.histogram)) }}
),

-- Veltkamp's splitting rounds to the nearest such number, exactly and with no logarithm.
rounded as (
    select observations.*, value * {{ splitter }} - (value * {{ splitter }} - value) as nearest from observations
),

sums as (
    select
        {{ groups }}, feature, nearest, {{ step }} as step,
        count(value) as tally,
        {{ weighted_count }} as n,
        sum({{ row_weight }} * (value - nearest)) as offsets,
        sum({{ row_weight }} * (value - nearest) * (value - nearest)) as squares
    from rounded
    group by {{ groups }}, feature, nearest, {{ step }}
),

-- Anything smaller than 1e-300 is in the cell of 0.
octaves as (
    select sums.*, floor(ln(case when abs(nearest) > {{ 1e-300 }} then abs(nearest) end) / ln({{ 2.0 }})) as octave
    from sums
    where tally > 0
)

{% set position %}sign(nearest) * (1023 + octave + abs(nearest) / power({{ 2.0 }}, octave)) * {{ 2.0 ** 41 }}{% endset %}
select
    {{ groups }}, feature, coalesce({{ cast(position, "integer") }} + step, 0) as value_key, tally, n,
    nearest + offsets / n as mean,
    case when {{ 1 - 1e-12 }} * squares > offsets / n * offsets then squares - offsets / n * offsets else 0 end as m2
from octaves
