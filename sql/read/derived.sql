-- A row of the source, with each input as it is there or as its transform works it out.
select
    {{ listing(carried_columns) }}{{ sql("," if carried_columns else "") }}
    {% for field in fields.values() %}
    {% set cell = source_column(field) %}
    {% if field.input in derived %}{% include "transforms/" ~ field.input.transform ~ ".sql" %}{% else %}{{ cell }}{% endif %} as {{ field.alias("input") }}{{ comma(loop) }}
    {% endfor %}
from {{ source.sql }} as {{ source_alias }}
