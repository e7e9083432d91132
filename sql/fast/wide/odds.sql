-- The row, and its log-odds, as in score/odds.
{% from "fast/wide/macros.sql" import by_number, highest, rows_for with context %}
{% set scores = aliases(classes, "score") %}
{% set own = sql("nbsql_chosen") if positive is none else positive.number %}
with rivals as (
    select {{ highest(scores, [own]) }} as nbsql_rival, each_row.*
    from {{ rows_for("odds") }} as each_row {{ render("optimization_fence") }}
)

select
    {{ by_number(own, scores) }} - nbsql_rival - ln({% call(class) added(classes) %}
    case when {{ own }} = {{ class.number }} then 0 else {{ exp(class.alias("score") ~ " - nbsql_rival") }} end
    {% endcall %}) as nbsql_log_odds,
    rivals.*
from rivals
