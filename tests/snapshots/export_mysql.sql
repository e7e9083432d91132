-- Naive Bayes for "play": model "model", revision 1, from 14 rows.
-- Written for mysql by nbsql. It holds values from training.
with nbsql_export_source as (
    -- Rows that hold the same values are scored once, and found again by a fingerprint of those.
    select
        sha2(concat(concat(cast(quote(if(coercibility(nbsql_table.`outlook`) = 5, concat(nbsql_table.`outlook`, ' ', nbsql_table.`outlook` + 0e0), nbsql_table.`outlook`)) as binary), cast(quote(if(coercibility(nbsql_table.`temperature`) = 5, concat(nbsql_table.`temperature`, ' ', nbsql_table.`temperature` + 0e0), nbsql_table.`temperature`)) as binary)), concat(cast(quote(if(coercibility(nbsql_table.`humidity`) = 5, concat(nbsql_table.`humidity`, ' ', nbsql_table.`humidity` + 0e0), nbsql_table.`humidity`)) as binary), cast(quote(if(coercibility(nbsql_table.`windy`) = 5, concat(nbsql_table.`windy`, ' ', nbsql_table.`windy` + 0e0), nbsql_table.`windy`)) as binary))), 256) as nbsql_source,
        min(nbsql_table.`outlook`) as `outlook`,
        min(nbsql_table.`temperature`) as `temperature`,
        min(nbsql_table.`humidity`) as `humidity`,
        min(nbsql_table.`windy`) as `windy`
    from `days` as nbsql_table
    group by 1
),

nbsql_read_rows as (
    -- A row of the source, with just the model's columns.
    select
        nbsql_table.nbsql_source as nbsql_source,
        (convert(case when coercibility(nbsql_table.`outlook`) = 5 then regexp_replace((convert(if(coercibility(nbsql_table.`outlook`) = 5, regexp_replace(cast(nbsql_table.`outlook` as char), '[.]0+$|(:[0-9]+[.][0-9]*[1-9])0+$', '$1'), nbsql_table.`outlook`) using utf8mb4) collate utf8mb4_0900_bin), '^([-+]?[0-9]+[.][0-9]*[1-9])0+\\z', '$1') else (convert(if(coercibility(nbsql_table.`outlook`) = 5, regexp_replace(cast(nbsql_table.`outlook` as char), '[.]0+$|(:[0-9]+[.][0-9]*[1-9])0+$', '$1'), nbsql_table.`outlook`) using utf8mb4) collate utf8mb4_0900_bin) end using utf8mb4) collate utf8mb4_0900_bin) as nbsql_value_outlook,
        (convert(case when coercibility(nbsql_table.`temperature`) = 5 then regexp_replace((convert(if(coercibility(nbsql_table.`temperature`) = 5, regexp_replace(cast(nbsql_table.`temperature` as char), '[.]0+$|(:[0-9]+[.][0-9]*[1-9])0+$', '$1'), nbsql_table.`temperature`) using utf8mb4) collate utf8mb4_0900_bin), '^([-+]?[0-9]+[.][0-9]*[1-9])0+\\z', '$1') else (convert(if(coercibility(nbsql_table.`temperature`) = 5, regexp_replace(cast(nbsql_table.`temperature` as char), '[.]0+$|(:[0-9]+[.][0-9]*[1-9])0+$', '$1'), nbsql_table.`temperature`) using utf8mb4) collate utf8mb4_0900_bin) end using utf8mb4) collate utf8mb4_0900_bin) as nbsql_value_temperature,
        (convert(case when coercibility(nbsql_table.`humidity`) = 5 then regexp_replace((convert(if(coercibility(nbsql_table.`humidity`) = 5, regexp_replace(cast(nbsql_table.`humidity` as char), '[.]0+$|(:[0-9]+[.][0-9]*[1-9])0+$', '$1'), nbsql_table.`humidity`) using utf8mb4) collate utf8mb4_0900_bin), '^([-+]?[0-9]+[.][0-9]*[1-9])0+\\z', '$1') else (convert(if(coercibility(nbsql_table.`humidity`) = 5, regexp_replace(cast(nbsql_table.`humidity` as char), '[.]0+$|(:[0-9]+[.][0-9]*[1-9])0+$', '$1'), nbsql_table.`humidity`) using utf8mb4) collate utf8mb4_0900_bin) end using utf8mb4) collate utf8mb4_0900_bin) as nbsql_value_humidity,
        (convert(case when coercibility(nbsql_table.`windy`) = 5 then regexp_replace((convert(if(coercibility(nbsql_table.`windy`) = 5, regexp_replace(cast(nbsql_table.`windy` as char), '[.]0+$|(:[0-9]+[.][0-9]*[1-9])0+$', '$1'), nbsql_table.`windy`) using utf8mb4) collate utf8mb4_0900_bin), '^([-+]?[0-9]+[.][0-9]*[1-9])0+\\z', '$1') else (convert(if(coercibility(nbsql_table.`windy`) = 5, regexp_replace(cast(nbsql_table.`windy` as char), '[.]0+$|(:[0-9]+[.][0-9]*[1-9])0+$', '$1'), nbsql_table.`windy`) using utf8mb4) collate utf8mb4_0900_bin) end using utf8mb4) collate utf8mb4_0900_bin) as nbsql_value_windy
    from nbsql_export_source as nbsql_table
),

nbsql_wide_keys as (
    -- The row, and what each of its values is looked up by.
    select
        case when (convert(lower(nbsql_value_outlook) using utf8mb4) collate utf8mb4_0900_bin) in ('overcast', 'rain', 'sunny') then (convert(lower(nbsql_value_outlook) using utf8mb4) collate utf8mb4_0900_bin) else nullif((convert(replace(replace(lower(convert(case when regexp_replace(regexp_replace((convert(nbsql_value_outlook using utf8mb4) collate utf8mb4_0900_bin), '^[ \t\r\n  　]+|[ \t\r\n  　]+$', ''), '^[+]([0-9][0-9.]*)\\z', '$1') regexp '^-?[0-9]+[.]0+\\z' then substring_index(regexp_replace(regexp_replace((convert(nbsql_value_outlook using utf8mb4) collate utf8mb4_0900_bin), '^[ \t\r\n  　]+|[ \t\r\n  　]+$', ''), '^[+]([0-9][0-9.]*)\\z', '$1'), '.', 1) else regexp_replace(regexp_replace((convert(nbsql_value_outlook using utf8mb4) collate utf8mb4_0900_bin), '^[ \t\r\n  　]+|[ \t\r\n  　]+$', ''), '^[+]([0-9][0-9.]*)\\z', '$1') end using utf8mb4) collate utf8mb4_0900_as_cs) collate utf8mb4_0900_bin, 'ς', 'σ'), 'ß', 'ss') using utf8mb4) collate utf8mb4_0900_bin), '') end as nbsql_key_outlook,
        case when (convert(lower(nbsql_value_temperature) using utf8mb4) collate utf8mb4_0900_bin) in ('cool', 'hot', 'mild') then (convert(lower(nbsql_value_temperature) using utf8mb4) collate utf8mb4_0900_bin) else nullif((convert(replace(replace(lower(convert(case when regexp_replace(regexp_replace((convert(nbsql_value_temperature using utf8mb4) collate utf8mb4_0900_bin), '^[ \t\r\n  　]+|[ \t\r\n  　]+$', ''), '^[+]([0-9][0-9.]*)\\z', '$1') regexp '^-?[0-9]+[.]0+\\z' then substring_index(regexp_replace(regexp_replace((convert(nbsql_value_temperature using utf8mb4) collate utf8mb4_0900_bin), '^[ \t\r\n  　]+|[ \t\r\n  　]+$', ''), '^[+]([0-9][0-9.]*)\\z', '$1'), '.', 1) else regexp_replace(regexp_replace((convert(nbsql_value_temperature using utf8mb4) collate utf8mb4_0900_bin), '^[ \t\r\n  　]+|[ \t\r\n  　]+$', ''), '^[+]([0-9][0-9.]*)\\z', '$1') end using utf8mb4) collate utf8mb4_0900_as_cs) collate utf8mb4_0900_bin, 'ς', 'σ'), 'ß', 'ss') using utf8mb4) collate utf8mb4_0900_bin), '') end as nbsql_key_temperature,
        case when (convert(lower(nbsql_value_humidity) using utf8mb4) collate utf8mb4_0900_bin) in ('high', 'normal') then (convert(lower(nbsql_value_humidity) using utf8mb4) collate utf8mb4_0900_bin) else nullif((convert(replace(replace(lower(convert(case when regexp_replace(regexp_replace((convert(nbsql_value_humidity using utf8mb4) collate utf8mb4_0900_bin), '^[ \t\r\n  　]+|[ \t\r\n  　]+$', ''), '^[+]([0-9][0-9.]*)\\z', '$1') regexp '^-?[0-9]+[.]0+\\z' then substring_index(regexp_replace(regexp_replace((convert(nbsql_value_humidity using utf8mb4) collate utf8mb4_0900_bin), '^[ \t\r\n  　]+|[ \t\r\n  　]+$', ''), '^[+]([0-9][0-9.]*)\\z', '$1'), '.', 1) else regexp_replace(regexp_replace((convert(nbsql_value_humidity using utf8mb4) collate utf8mb4_0900_bin), '^[ \t\r\n  　]+|[ \t\r\n  　]+$', ''), '^[+]([0-9][0-9.]*)\\z', '$1') end using utf8mb4) collate utf8mb4_0900_as_cs) collate utf8mb4_0900_bin, 'ς', 'σ'), 'ß', 'ss') using utf8mb4) collate utf8mb4_0900_bin), '') end as nbsql_key_humidity,
        case when (convert(lower(nbsql_value_windy) using utf8mb4) collate utf8mb4_0900_bin) in ('0', '1', 'false', 'no', 'true', 'yes') then (convert(lower(nbsql_value_windy) using utf8mb4) collate utf8mb4_0900_bin) else nullif((convert(replace(replace(lower(convert(case when regexp_replace(regexp_replace((convert(nbsql_value_windy using utf8mb4) collate utf8mb4_0900_bin), '^[ \t\r\n  　]+|[ \t\r\n  　]+$', ''), '^[+]([0-9][0-9.]*)\\z', '$1') regexp '^-?[0-9]+[.]0+\\z' then substring_index(regexp_replace(regexp_replace((convert(nbsql_value_windy using utf8mb4) collate utf8mb4_0900_bin), '^[ \t\r\n  　]+|[ \t\r\n  　]+$', ''), '^[+]([0-9][0-9.]*)\\z', '$1'), '.', 1) else regexp_replace(regexp_replace((convert(nbsql_value_windy using utf8mb4) collate utf8mb4_0900_bin), '^[ \t\r\n  　]+|[ \t\r\n  　]+$', ''), '^[+]([0-9][0-9.]*)\\z', '$1') end using utf8mb4) collate utf8mb4_0900_as_cs) collate utf8mb4_0900_bin, 'ς', 'σ'), 'ß', 'ss') using utf8mb4) collate utf8mb4_0900_bin), '') end as nbsql_key_windy,
        each_row.*
    from nbsql_read_rows as each_row limit 18446744073709551615
),

nbsql_wide_weights_outlook (level, nbsql_for_no, nbsql_for_yes) as (
    -- What each level of this feature adds to each class's score.
    values
        row('overcast', (-2.079441541679e0), (-0.875468737353e0)),
        row('rain', (-0.980829253011e0), (-1.098612288668e0)),
        row('sunny', (-0.693147180559e0), (-1.386294361119e0))
),

nbsql_wide_weights_temperature (level, nbsql_for_no, nbsql_for_yes) as (
    -- What each level of this feature adds to each class's score.
    values
        row('cool', (-1.386294361119e0), (-1.098612288668e0)),
        row('hot', (-0.980829253011e0), (-1.386294361119e0)),
        row('mild', (-0.980829253011e0), (-0.875468737353e0))
),

nbsql_wide_weights_humidity (level, nbsql_for_no, nbsql_for_yes) as (
    -- What each level of this feature adds to each class's score.
    values
        row('high', (-0.336472236621e0), (-1.011600911678e0)),
        row('normal', (-1.252762968495e0), (-0.451985123743e0))
),

nbsql_wide_weights_windy (level, nbsql_for_no, nbsql_for_yes) as (
    -- What each level of this feature adds to each class's score.
    values
        row('0', (-0.847297860387e0), (-0.451985123743e0)),
        row('1', (-0.559615787935e0), (-1.011600911678e0)),
        row('false', (-0.847297860387e0), (-0.451985123743e0)),
        row('no', (-0.847297860387e0), (-0.451985123743e0)),
        row('true', (-0.559615787935e0), (-1.011600911678e0)),
        row('yes', (-0.559615787935e0), (-1.011600911678e0))
),

nbsql_wide_scores as (
    -- The row, and for each class ln P(class) + Σ ln P(value | class). A missing or unseen value adds 0.
    select
        nbsql_source,
        (-1.029619417181e0) + (coalesce(weights_outlook.nbsql_for_no, 0)
            + coalesce(weights_temperature.nbsql_for_no, 0)
            + coalesce(weights_humidity.nbsql_for_no, 0)
            + coalesce(weights_windy.nbsql_for_no, 0)) as nbsql_score_no,
        (-0.441832752279e0) + (coalesce(weights_outlook.nbsql_for_yes, 0)
            + coalesce(weights_temperature.nbsql_for_yes, 0)
            + coalesce(weights_humidity.nbsql_for_yes, 0)
            + coalesce(weights_windy.nbsql_for_yes, 0)) as nbsql_score_yes
    from nbsql_wide_keys as keyed
    left join nbsql_wide_weights_outlook as weights_outlook on weights_outlook.level = nbsql_key_outlook
    left join nbsql_wide_weights_temperature as weights_temperature on weights_temperature.level = nbsql_key_temperature
    left join nbsql_wide_weights_humidity as weights_humidity on weights_humidity.level = nbsql_key_humidity
    left join nbsql_wide_weights_windy as weights_windy on weights_windy.level = nbsql_key_windy
    limit 18446744073709551615
),

nbsql_wide_posterior as (
    -- The row, and P(class | row) for each class, as in score/posterior.
    with best as (
        select greatest(nbsql_score_no, nbsql_score_yes) as nbsql_best, scores.*
        from nbsql_wide_scores as scores limit 18446744073709551615
    ),

    shares as (
        select
            nbsql_source,
            exp(nbsql_score_no - nbsql_best) as nbsql_share_no,
            exp(nbsql_score_yes - nbsql_best) as nbsql_share_yes
        from best limit 18446744073709551615
    ),

    totals as (
        select (nbsql_share_no + nbsql_share_yes) as nbsql_total, shares.* from shares limit 18446744073709551615
    )

    select
        nbsql_source,
        nbsql_share_no / nbsql_total as nbsql_p_no,
        nbsql_share_yes / nbsql_total as nbsql_p_yes,
        1.0e0 / nbsql_total as nbsql_highest
    from totals
),

nbsql_score_scored as (
    -- The row, with its prediction: the first class of highest utility, as in score/choice.
    select
        case
            when nbsql_p_no >= nbsql_highest - 1e-11 then 'no'
            when nbsql_p_yes >= nbsql_highest - 1e-11 then 'yes'
        end as nbsql_prediction,
        nbsql_source, nbsql_p_no, nbsql_p_yes, nbsql_highest as nbsql_probability
    from nbsql_wide_posterior as posterior
)

-- The table's columns, then the results.
select
    nbsql_table.*, nbsql_prediction as `prediction`, nbsql_probability as `probability`,
    nbsql_p_no as `p_no`, nbsql_p_yes as `p_yes`
from `days` as nbsql_table
left join nbsql_score_scored as scored on scored.nbsql_source = sha2(concat(concat(cast(quote(if(coercibility(nbsql_table.`outlook`) = 5, concat(nbsql_table.`outlook`, ' ', nbsql_table.`outlook` + 0e0), nbsql_table.`outlook`)) as binary), cast(quote(if(coercibility(nbsql_table.`temperature`) = 5, concat(nbsql_table.`temperature`, ' ', nbsql_table.`temperature` + 0e0), nbsql_table.`temperature`)) as binary)), concat(cast(quote(if(coercibility(nbsql_table.`humidity`) = 5, concat(nbsql_table.`humidity`, ' ', nbsql_table.`humidity` + 0e0), nbsql_table.`humidity`)) as binary), cast(quote(if(coercibility(nbsql_table.`windy`) = 5, concat(nbsql_table.`windy`, ' ', nbsql_table.`windy` + 0e0), nbsql_table.`windy`)) as binary))), 256)
