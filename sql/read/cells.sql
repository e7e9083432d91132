-- A row of the source, with just the model's columns{{ sql(", and numbers parsed" if fields.values() | selectattr("numeric") | list else "") }}.
select
    {{ listing(cell_columns) }}
from {{ ref("read/derived") if derived else source.sql }} as {{ source_alias }}
{% if fields.values() | selectattr("written") | list %}{{ render("optimization_fence") }}{% endif %}
