-- Naive Bayes for "play": model "model", revision 1, from 14 rows.
-- Written for postgresql by nbsql. It holds values from training.
with nbsql_read_rows as not materialized (
    -- A row of the source, with just the model's columns.
    select
        nbsql_table as nbsql_source,
        (case when pg_typeof(nbsql_table."outlook") = 'numeric'::regtype then regexp_replace(case when pg_typeof(nbsql_table."outlook") = any ('{float4,float8,numeric}'::regtype[]) then nullif(regexp_replace(nbsql_table."outlook"::text, '[.]0+$', ''), 'NaN') else nbsql_table."outlook"::text end, '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1') else coalesce(case when pg_typeof(nbsql_table."outlook") = 'timestamptz'::regtype then timezone('UTC', nbsql_table."outlook"::text::timestamptz)::text || '+00' end, case when pg_typeof(nbsql_table."outlook") = any ('{float4,float8,numeric}'::regtype[]) then nullif(regexp_replace(nbsql_table."outlook"::text, '[.]0+$', ''), 'NaN') else nbsql_table."outlook"::text end) end collate "C") as nbsql_value_outlook,
        (case when pg_typeof(nbsql_table."temperature") = 'numeric'::regtype then regexp_replace(case when pg_typeof(nbsql_table."temperature") = any ('{float4,float8,numeric}'::regtype[]) then nullif(regexp_replace(nbsql_table."temperature"::text, '[.]0+$', ''), 'NaN') else nbsql_table."temperature"::text end, '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1') else coalesce(case when pg_typeof(nbsql_table."temperature") = 'timestamptz'::regtype then timezone('UTC', nbsql_table."temperature"::text::timestamptz)::text || '+00' end, case when pg_typeof(nbsql_table."temperature") = any ('{float4,float8,numeric}'::regtype[]) then nullif(regexp_replace(nbsql_table."temperature"::text, '[.]0+$', ''), 'NaN') else nbsql_table."temperature"::text end) end collate "C") as nbsql_value_temperature,
        (case when pg_typeof(nbsql_table."humidity") = 'numeric'::regtype then regexp_replace(case when pg_typeof(nbsql_table."humidity") = any ('{float4,float8,numeric}'::regtype[]) then nullif(regexp_replace(nbsql_table."humidity"::text, '[.]0+$', ''), 'NaN') else nbsql_table."humidity"::text end, '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1') else coalesce(case when pg_typeof(nbsql_table."humidity") = 'timestamptz'::regtype then timezone('UTC', nbsql_table."humidity"::text::timestamptz)::text || '+00' end, case when pg_typeof(nbsql_table."humidity") = any ('{float4,float8,numeric}'::regtype[]) then nullif(regexp_replace(nbsql_table."humidity"::text, '[.]0+$', ''), 'NaN') else nbsql_table."humidity"::text end) end collate "C") as nbsql_value_humidity,
        (case when pg_typeof(nbsql_table."windy") = 'numeric'::regtype then regexp_replace(case when pg_typeof(nbsql_table."windy") = any ('{float4,float8,numeric}'::regtype[]) then nullif(regexp_replace(nbsql_table."windy"::text, '[.]0+$', ''), 'NaN') else nbsql_table."windy"::text end, '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1') else coalesce(case when pg_typeof(nbsql_table."windy") = 'timestamptz'::regtype then timezone('UTC', nbsql_table."windy"::text::timestamptz)::text || '+00' end, case when pg_typeof(nbsql_table."windy") = any ('{float4,float8,numeric}'::regtype[]) then nullif(regexp_replace(nbsql_table."windy"::text, '[.]0+$', ''), 'NaN') else nbsql_table."windy"::text end) end collate "C") as nbsql_value_windy
    from "days" as nbsql_table
),

nbsql_wide_keys as (
    -- The row, and what each of its values is looked up by.
    select
        case when (lower(nbsql_value_outlook) collate "C") in ('overcast', 'rain', 'sunny') then (lower(nbsql_value_outlook) collate "C") else nullif(((replace(replace(lower(replace(normalize(regexp_replace(regexp_replace(btrim(nbsql_value_outlook, e' \t\r\n  　'), '^[+]([0-9][0-9.]*)$', '\1'), '^(-?[0-9]+)[.]0+$', '\1'), nfc), 'İ', 'i') collate "und-x-icu") collate "C", 'ς', 'σ'), 'ß', 'ss')) collate "C"), '') end as nbsql_key_outlook,
        case when (lower(nbsql_value_temperature) collate "C") in ('cool', 'hot', 'mild') then (lower(nbsql_value_temperature) collate "C") else nullif(((replace(replace(lower(replace(normalize(regexp_replace(regexp_replace(btrim(nbsql_value_temperature, e' \t\r\n  　'), '^[+]([0-9][0-9.]*)$', '\1'), '^(-?[0-9]+)[.]0+$', '\1'), nfc), 'İ', 'i') collate "und-x-icu") collate "C", 'ς', 'σ'), 'ß', 'ss')) collate "C"), '') end as nbsql_key_temperature,
        case when (lower(nbsql_value_humidity) collate "C") in ('high', 'normal') then (lower(nbsql_value_humidity) collate "C") else nullif(((replace(replace(lower(replace(normalize(regexp_replace(regexp_replace(btrim(nbsql_value_humidity, e' \t\r\n  　'), '^[+]([0-9][0-9.]*)$', '\1'), '^(-?[0-9]+)[.]0+$', '\1'), nfc), 'İ', 'i') collate "und-x-icu") collate "C", 'ς', 'σ'), 'ß', 'ss')) collate "C"), '') end as nbsql_key_humidity,
        case when (lower(nbsql_value_windy) collate "C") in ('false', 'no', 'true', 'yes') then (lower(nbsql_value_windy) collate "C") else nullif(((replace(replace(lower(replace(normalize(regexp_replace(regexp_replace(btrim(nbsql_value_windy, e' \t\r\n  　'), '^[+]([0-9][0-9.]*)$', '\1'), '^(-?[0-9]+)[.]0+$', '\1'), nfc), 'İ', 'i') collate "und-x-icu") collate "C", 'ς', 'σ'), 'ß', 'ss')) collate "C"), '') end as nbsql_key_windy,
        each_row.*
    from nbsql_read_rows as each_row offset '0'
),

nbsql_wide_weights_outlook (level, nbsql_for_no, nbsql_for_yes) as (
    -- What each level of this feature adds to each class's score.
    values
        ('overcast', cast(-2.079441541679e0 as float8), cast(-0.875468737353e0 as float8)),
        ('rain', (-0.980829253011e0), (-1.098612288668e0)),
        ('sunny', (-0.693147180559e0), (-1.386294361119e0))
),

nbsql_wide_weights_temperature (level, nbsql_for_no, nbsql_for_yes) as (
    -- What each level of this feature adds to each class's score.
    values
        ('cool', cast(-1.386294361119e0 as float8), cast(-1.098612288668e0 as float8)),
        ('hot', (-0.980829253011e0), (-1.386294361119e0)),
        ('mild', (-0.980829253011e0), (-0.875468737353e0))
),

nbsql_wide_weights_humidity (level, nbsql_for_no, nbsql_for_yes) as (
    -- What each level of this feature adds to each class's score.
    values
        ('high', cast(-0.336472236621e0 as float8), cast(-1.011600911678e0 as float8)),
        ('normal', (-1.252762968495e0), (-0.451985123743e0))
),

nbsql_wide_weights_windy (level, nbsql_for_no, nbsql_for_yes) as (
    -- What each level of this feature adds to each class's score.
    values
        ('false', cast(-0.847297860387e0 as float8), cast(-0.451985123743e0 as float8)),
        ('no', (-0.847297860387e0), (-0.451985123743e0)),
        ('true', (-0.559615787935e0), (-1.011600911678e0)),
        ('yes', (-0.559615787935e0), (-1.011600911678e0))
),

nbsql_wide_scores as (
    -- The row, and for each class ln P(class) + Σ ln P(value | class). A missing or unseen value adds 0.
    select
        nbsql_source,
        cast(-1.029619417181e0 as float8) + (coalesce(weights_outlook.nbsql_for_no, 0)
            + coalesce(weights_temperature.nbsql_for_no, 0)
            + coalesce(weights_humidity.nbsql_for_no, 0)
            + coalesce(weights_windy.nbsql_for_no, 0)) as nbsql_score_no,
        cast(-0.441832752279e0 as float8) + (coalesce(weights_outlook.nbsql_for_yes, 0)
            + coalesce(weights_temperature.nbsql_for_yes, 0)
            + coalesce(weights_humidity.nbsql_for_yes, 0)
            + coalesce(weights_windy.nbsql_for_yes, 0)) as nbsql_score_yes
    from nbsql_wide_keys as keyed
    left join nbsql_wide_weights_outlook as weights_outlook on weights_outlook.level = nbsql_key_outlook
    left join nbsql_wide_weights_temperature as weights_temperature on weights_temperature.level = nbsql_key_temperature
    left join nbsql_wide_weights_humidity as weights_humidity on weights_humidity.level = nbsql_key_humidity
    left join nbsql_wide_weights_windy as weights_windy on weights_windy.level = nbsql_key_windy
    offset '0'
),

nbsql_wide_posterior as (
    -- The row, and P(class | row) for each class, as in score/posterior.
    with best as (
        select greatest(nbsql_score_no, nbsql_score_yes) as nbsql_best, scores.*
        from nbsql_wide_scores as scores offset '0'
    ),

    shares as (
        select
            nbsql_source,
            case when nbsql_score_no - nbsql_best > -700 then exp(nbsql_score_no - nbsql_best) else 0 end as nbsql_share_no,
            case when nbsql_score_yes - nbsql_best > -700 then exp(nbsql_score_yes - nbsql_best) else 0 end as nbsql_share_yes
        from best offset '0'
    ),

    totals as (
        select (nbsql_share_no + nbsql_share_yes) as nbsql_total, shares.* from shares offset '0'
    )

    select
        nbsql_source,
        nbsql_share_no / nbsql_total as nbsql_p_no,
        nbsql_share_yes / nbsql_total as nbsql_p_yes,
        cast(1.0e0 as float8) / nbsql_total as nbsql_highest
    from totals
),

nbsql_score_scored as (
    -- The row, with its prediction: the first class of highest utility, as in score/choice.
    select
        case
            when nbsql_p_no >= nbsql_highest - cast(1e-11 as float8) then 'no'
            when nbsql_p_yes >= nbsql_highest - cast(1e-11 as float8) then 'yes'
        end as nbsql_prediction,
        nbsql_source, nbsql_p_no, nbsql_p_yes, nbsql_highest as nbsql_probability
    from nbsql_wide_posterior as posterior
)

-- The table's columns, then the results.
select
    (nbsql_source).*, nbsql_prediction as "prediction", nbsql_probability as "probability",
    nbsql_p_no as "p_no", nbsql_p_yes as "p_yes"
from (
    -- The first branch has no rows. It names the columns of a table that is itself a common table.
    select nbsql_table as nbsql_source, null as nbsql_prediction, null as nbsql_probability, null as nbsql_p_no, null as nbsql_p_yes
    from "days" as nbsql_table
    where false
    union all
    select nbsql_source, nbsql_prediction, nbsql_probability, nbsql_p_no, nbsql_p_yes from nbsql_score_scored as scored
) as scored
