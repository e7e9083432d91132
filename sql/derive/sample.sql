-- A labelled row on which derived inputs are compared. Each label gives so many at most, at random.
{% from "shuffle.sql" import drawn with context %}
with numbered as (
    select {{ listing(columns) }}, {{ label }} as nbsql_class, {{ cast(render("row_number"), "integer") }} as nbsql_row
    from {{ source }} as source
),

drawn as (
    {{ drawn("numbered", "nbsql_row") }}
),

ranked as (
    select drawn.*, row_number() over (partition by nbsql_class order by nbsql_draw, nbsql_row) as nbsql_rank from drawn
),

labelled as (
    select ranked.*, {{ cells.class_key(cells.text("nbsql_class", label_family)) }} as nbsql_class_key
    from ranked
    where nbsql_rank <= {{ most }} {{ render("optimization_fence") }}
)

select * from labelled where nbsql_class_key is not null
