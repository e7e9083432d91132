-- A bucket of labelled rows, and its fold. Buckets are lined up by class, then by size, then at
-- random, and given to the folds in turn. A holdout is fold 1, and what it leaves is fold 0.
{% from "evaluate/macros.sql" import bucket with context %}
{% from "shuffle.sql" import drawn with context %}
with spellings as (
    select {{ bucket() }} as bucket, {{ target }} as nbsql_class, count(*) as tally, min(nbsql_number) as first_row
    from {{ ref("evaluate/numbered") }} as source
    group by {{ bucket() }}, {{ target }}
),

labelled as (
    select spellings.*, class_key
    from spellings
    join (
        select nbsql_class, {{ cells.class_key(cells.text("nbsql_class", label_family)) }} as class_key
        from (select distinct nbsql_class from spellings) as labels
    ) as labels on labels.nbsql_class = spellings.nbsql_class
    where class_key is not null
),

{% if group %}
-- A group counts as of its commonest label.
buckets as (
    select bucket, class_key, bucket_tally as tally, first_row
    from (
        select
            bucket,
            class_key,
            first_row,
            sum(tally) over (partition by bucket) as bucket_tally,
            row_number() over (partition by bucket order by tally desc, first_row) as ordinal
        from labelled
    ) as labels
    where ordinal = 1
),
{% else %}
buckets as (select * from labelled),
{% endif %}

drawn as (
    {{ drawn("buckets", cast("first_row", "integer")) }}
),

lined_up as (
    select drawn.*, row_number() over (order by class_key, tally desc, nbsql_draw, first_row) as ordinal
    from drawn
),

assigned as (
    select
        lined_up.*,
        {% if holdout %}
        {{ cast("floor(ordinal * " ~ dialect.literal(holdout) ~ " + 0.5) - floor((ordinal - 1) * " ~ dialect.literal(holdout) ~ " + 0.5)", "integer") }} as fold
        {% else %}
        (ordinal - 1) % {{ folds }} + 1 as fold
        {% endif %}
    from lined_up
)

select bucket, fold{{ sql("" if group else ", nbsql_class") }} from assigned
