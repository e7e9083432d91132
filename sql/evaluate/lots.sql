-- A lot of labelled rows, and its fold. Lots are lined up by class, then by size, then at random,
-- and dealt out in turn. A holdout is fold 1, and what it leaves is fold 0.
{% from "evaluate/macros.sql" import lot with context %}
{% from "shuffle.sql" import drawn with context %}
with spellings as (
    select {{ lot() }} as lot, {{ target }} as nbsql_class, count(*) as tally, min(nbsql_number) as first_row
    from {{ ref("evaluate/numbered") }} as source
    group by {{ lot() }}, {{ target }}
),

labelled as (
    select spellings.*, class_key, label_number
    from spellings
    join (
        select
            nbsql_class,
            {{ cells.class_key(cells.text("nbsql_class", label_family)) }} as class_key,
            row_number() over (order by nbsql_class) as label_number
        from (select distinct nbsql_class from spellings) as labels
    ) as labels on labels.nbsql_class = spellings.nbsql_class
    where class_key is not null
),

{% if group %}
-- A group counts as of its commonest label.
lots as (
    select lot, class_key, lot_tally as tally, first_row
    from (
        select
            lot,
            class_key,
            first_row,
            sum(tally) over (partition by lot) as lot_tally,
            row_number() over (partition by lot order by tally desc, first_row) as place
        from labelled
    ) as labels
    where place = 1
),
{% else %}
lots as (select * from labelled),
{% endif %}

drawn as (
    {{ drawn("lots", cast("first_row", "integer")) }}
),

lined_up as (
    select drawn.*, row_number() over (order by class_key, tally desc, nbsql_draw, first_row) as place
    from drawn
),

dealt as (
    select
        lined_up.*,
        {% if holdout %}
        {{ cast("floor(place * " ~ dialect.literal(holdout) ~ " + 0.5) - floor((place - 1) * " ~ dialect.literal(holdout) ~ " + 0.5)", "integer") }} as fold
        {% else %}
        (place - 1) % {{ folds }} + 1 as fold
        {% endif %}
    from lined_up
)

select lot, fold{% if not group %}, nbsql_class, label_number * {{ folds }} + fold as stratum{% endif %}

from dealt
