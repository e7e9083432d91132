-- The row, and its most probable classes, as in score/top.
{% from "fast/wide/macros.sql" import by_number, ranked, rows_for with context %}
{% set top = [extras.top, classes | length] | min %}
with {{ ranked("top", rows_for("top"), aliases(classes, "score"), top) }}

select
    {% for ordinal in range(1, top + 1) %}
    {% set number = sql("nbsql_top_at_" ~ ordinal) %}
    {{ by_number(number, classes | map(attribute="label")) }} as nbsql_top_{{ ordinal }},
    {{ by_number(number, aliases(classes, "p")) }} as nbsql_top_p_{{ ordinal }},
    {% endfor %}
    ranked.*
from top_{{ top }} as ranked
