-- A cell of a number's histogram in one class: its rows, and the moments of their values. A cell
-- runs from one number of `precision` significant bits up to the next, so cells are the same for
-- any rows and their counts add up. Its key is its upper end's place among numbers of 42 bits.
{% from "macros.sql" import by_groups, unpivot, weighted_count with context %}
{% set carried = groups + ([weight.value] if weight else []) %}
{% set each = weight.value if weight else 1 %}
with sums as (
    {% for precision, features in scans(features_of("histogram")) %}
    {% set splitter = 2.0 ** (53 - precision) + 1 %}
    select
        {{ by_groups() }}feature,
        nearest,
        case when value > nearest then {{ cell_width(precision) }} else 0 end as step,
        count(value) as tally,
        {{ weighted_count() }} as n,
        sum({{ each }} * (value - nearest)) as offsets,
        sum({{ each }} * (value - nearest) * (value - nearest)) as squares
    from (
        -- Veltkamp's splitting rounds to the nearest such number, exactly and with no logarithm.
        select observations.*, value * {{ splitter }} - (value * {{ splitter }} - value) as nearest
        from (
            {% call(feature) unpivot(ref("read/rows"), carried, features) %}{{ fields[feature.columns[0]].value }}{% endcall %}

        ) as observations
    ) as rounded
    group by {{ by_groups() }}feature, nearest, case when value > nearest then {{ cell_width(precision) }} else 0 end
    {% if not loop.last %}

    union all

    {% endif %}
    {% endfor %}
),

-- Anything smaller than 1e-300 is in the cell of 0.
octaves as (
    select sums.*, floor(ln(case when abs(nearest) > {{ 1e-300 }} then abs(nearest) end) / ln({{ 2.0 }})) as octave
    from sums
    where tally > 0
)

select
    {{ by_groups() }}feature,
    coalesce({{ cast("sign(nearest) * (1023 + octave + abs(nearest) / power(" ~ dialect.literal(2.0) ~ ", octave)) * " ~ dialect.literal(2.0 ** 41), "integer") }} + step, 0) as value_key,
    tally,
    n,
    nearest + offsets / n as mean,
    case when {{ 1 - 1e-12 }} * squares > offsets / n * offsets then squares - offsets / n * offsets else 0 end as m2
from octaves
