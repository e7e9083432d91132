-- A row's results, from its list of scores: as in score/posterior, choice, top and odds.
-- Each list takes memory for every class of two thousand rows, so few are made.
{% from "fast/matrix/macros.sql" import without with context %}
{% from "score/macros.sql" import rounded with context %}
{% set own = sql("chosen") if positive is none else positive.number %}
{% set first = reasons_for.number if reasons_for else sql("chosen") %}
{% set top = [extras.top, classes | length] | min %}
with possible as (
    select
        nbsql_row, class_numbers,
        list_max(summed.scores) < {{ impossible }} as ruled_out,
        summed.scores = log_priors as blank,
        case when ruled_out then log_priors else summed.scores end as scores
    from {{ ref("fast/matrix/scores") }} as summed
),

best as (
    select *, list_max(scores) as best_score, list_transform(scores, lambda score: {{ rounded("score") }}) as ranks from possible
),

totals as (select *, list_sum(list_transform(scores, lambda score: exp(score - best_score))) as total from best),

choice as (
    select
        *,
        list_filter(class_numbers, lambda number: scores[number] >= best_score + ln(1 - {{ tie }} * total))[1] as chosen,
        {# A few passes over the scores are sooner done than sorting them all. #}
        {% if 0 < top <= most_ranked %}
        list_reduce(
            cast(range({{ top - 1 }}) as double[]),
            lambda low, place: coalesce(list_max(list_filter(ranks, lambda own_rank: own_rank < low)), low),
            list_max(ranks)
        ) as least_placed
        {% else %}
        -{{ render("infinity") }} as least_placed
        {% endif %}
    from totals
),

rivals as (
    select *, {{ without("scores", own) }} as others, list_max(others) as rival, {{ without("ranks", first) }} as runners_up from choice
)

select
    {% if top %}
    list_transform(
        list_sort(list_transform(
            list_filter(class_numbers, lambda number: ranks[number] >= least_placed), lambda number: (-ranks[number], number)
        ))[:{{ top }}],
        lambda place: {number: place[2], probability: exp(scores[place[2]] - best_score) / total}
    ) as places,
    {% else %}
    list_transform(scores, lambda score: exp(score - best_score) / total) as probabilities,
    {% endif %}
    {% if extras.log_odds %}
    case
        when rival < {{ impossible }} then {{ render("infinity") }}
        else scores[{{ own }}] - rival - ln(list_sum(list_transform(others, lambda score: exp(score - rival))))
    end as log_odds,
    {% endif %}
    {% if extras.reasons %}
    [{{ first }}, list_position(runners_up, list_max(runners_up))] as sides,
    {% endif %}
    nbsql_row, chosen, exp(scores[chosen] - best_score) / total as probability, blank, ruled_out
from rivals
