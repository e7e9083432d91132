-- A value of one column, as text, and how many of the rows that are looked at have it.
with sample as (
    select {{ listing(sample_columns) }}
    from {{ source }} as source{% if limit %} limit {{ limit }}{% endif %}

),

cells as (
    {{ unpivot(sql("sample"), [], cell_texts) }}
)

select feature, value, count(*) as tally from cells group by feature, value
