-- What one column's values of one shape look like, from which its role is chosen.
with spellings as (
    select feature, lower(written) as cell, min(written) as written, sum(tally) as tally
    from (select feature, {{ render("trim", "value") }} as written, tally from {{ ref("read/spellings") }} as as_written) as trimmed
    group by 1, 2{{ sql(", written" if units else "") }}
),

{% if units %}
-- Amounts have the shapes of their digits.
magnitudes as (
    select
        feature, written, tally,
        case
            when {{ numerals.is_marker("cell") }} then cell
            {% for name, unit in units.items() %}
            when feature = {{ name }} then {{ numerals.magnitude("written", unit) }}
            {% endfor %}
        end as cell
    from spellings {{ render("optimization_fence") }}
),

{% endif %}
parsed as (
    select feature, cell, written, tally, {{ cells.finite(render("try_number", "cell")) }} as number
    from {{ sql("magnitudes" if units else "spellings") }} {{ render("optimization_fence") }}
),

shaped as (
    select parsed.*, case
        when cell is null or cell = '' then 'blank'
        when {{ numerals.is_marker("cell") }} then 'marker'
        when number is not null then case
            {% for shape, pattern in number_shapes %}
            when {{ render("matches", "cell", dialect.literal(pattern)) }} then {{ shape }}
            {% endfor %}
            else 'point' end
        {% for shape, pattern in text_shapes %}
        when {{ render("matches", "cell", dialect.literal(pattern)) }} then {{ shape }}
        {% endfor %}
        else 'word' end as shape
    from parsed
)

select
    feature, shape, sum(tally) as tally, count(*) as different, sum(tally * (1 + length(cell) - length(replace(cell, ' ', '')))) as words,
    min(number) as lowest, max(number) as highest, min(cell) as example, min(written) as written
from shaped
group by feature, shape
