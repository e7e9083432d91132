-- Naive Bayes for "play": model "model", revision 1, from 14 rows.
-- Written for duckdb by nbsql. It holds values from training.
with nbsql_read_rows as not materialized (
    -- A row of the source, with just the model's columns.
    select
        nbsql_table as nbsql_source,
        (case when starts_with(typeof(nbsql_table."outlook"), 'DECIMAL') then regexp_replace(case when typeof(nbsql_table."outlook") similar to 'FLOAT|DOUBLE|DECIMAL.*' then nullif(regexp_replace(cast(nbsql_table."outlook" as varchar), '[.]0+$', ''), 'nan') else cast(nbsql_table."outlook" as varchar) end, '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1') else coalesce(case when typeof(nbsql_table."outlook") = 'TIMESTAMP WITH TIME ZONE' then cast(timezone('UTC', try_cast(nbsql_table."outlook" as timestamptz)) as varchar) || '+00' end, case when typeof(nbsql_table."outlook") similar to 'FLOAT|DOUBLE|DECIMAL.*' then nullif(regexp_replace(cast(nbsql_table."outlook" as varchar), '[.]0+$', ''), 'nan') else cast(nbsql_table."outlook" as varchar) end) end collate "binary") as nbsql_value_outlook,
        (case when starts_with(typeof(nbsql_table."temperature"), 'DECIMAL') then regexp_replace(case when typeof(nbsql_table."temperature") similar to 'FLOAT|DOUBLE|DECIMAL.*' then nullif(regexp_replace(cast(nbsql_table."temperature" as varchar), '[.]0+$', ''), 'nan') else cast(nbsql_table."temperature" as varchar) end, '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1') else coalesce(case when typeof(nbsql_table."temperature") = 'TIMESTAMP WITH TIME ZONE' then cast(timezone('UTC', try_cast(nbsql_table."temperature" as timestamptz)) as varchar) || '+00' end, case when typeof(nbsql_table."temperature") similar to 'FLOAT|DOUBLE|DECIMAL.*' then nullif(regexp_replace(cast(nbsql_table."temperature" as varchar), '[.]0+$', ''), 'nan') else cast(nbsql_table."temperature" as varchar) end) end collate "binary") as nbsql_value_temperature,
        (case when starts_with(typeof(nbsql_table."humidity"), 'DECIMAL') then regexp_replace(case when typeof(nbsql_table."humidity") similar to 'FLOAT|DOUBLE|DECIMAL.*' then nullif(regexp_replace(cast(nbsql_table."humidity" as varchar), '[.]0+$', ''), 'nan') else cast(nbsql_table."humidity" as varchar) end, '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1') else coalesce(case when typeof(nbsql_table."humidity") = 'TIMESTAMP WITH TIME ZONE' then cast(timezone('UTC', try_cast(nbsql_table."humidity" as timestamptz)) as varchar) || '+00' end, case when typeof(nbsql_table."humidity") similar to 'FLOAT|DOUBLE|DECIMAL.*' then nullif(regexp_replace(cast(nbsql_table."humidity" as varchar), '[.]0+$', ''), 'nan') else cast(nbsql_table."humidity" as varchar) end) end collate "binary") as nbsql_value_humidity,
        (case when starts_with(typeof(nbsql_table."windy"), 'DECIMAL') then regexp_replace(case when typeof(nbsql_table."windy") similar to 'FLOAT|DOUBLE|DECIMAL.*' then nullif(regexp_replace(cast(nbsql_table."windy" as varchar), '[.]0+$', ''), 'nan') else cast(nbsql_table."windy" as varchar) end, '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1') else coalesce(case when typeof(nbsql_table."windy") = 'TIMESTAMP WITH TIME ZONE' then cast(timezone('UTC', try_cast(nbsql_table."windy" as timestamptz)) as varchar) || '+00' end, case when typeof(nbsql_table."windy") similar to 'FLOAT|DOUBLE|DECIMAL.*' then nullif(regexp_replace(cast(nbsql_table."windy" as varchar), '[.]0+$', ''), 'nan') else cast(nbsql_table."windy" as varchar) end) end collate "binary") as nbsql_value_windy
    from (select columns(lambda nbsql_name: case when list_contains(['prediction', 'probability', 'p_no', 'p_yes'], lower(nbsql_name)) then cast('nbsql: a result would clash with the column ' || nbsql_name as boolean) else true end) from "days") as nbsql_table
),

nbsql_wide_keys as (
    -- The row, and what each of its values is looked up by.
    select
        list_transform([nbsql_value_outlook, nbsql_value_temperature, nbsql_value_humidity, nbsql_value_windy], lambda nbsql_level: case when regexp_matches(nbsql_level, '^([A-Za-z]([ -~]*[!-~])?|[0-9]+)$') then lower(nbsql_level) else nullif((replace(replace(lower(nfc_normalize(regexp_replace(regexp_replace(regexp_replace(nbsql_level, '^[ \t\r\n  　]+|[ \t\r\n  　]+$', '', 'g'), '^[+]([0-9][0-9.]*)$', '\1'), '^(-?[0-9]+)[.]0+$', '\1'))), 'ς', 'σ'), 'ß', 'ss') collate "binary"), '') end) as nbsql_keys,
        each_row.*
    from nbsql_read_rows as each_row
),

nbsql_wide_weights_outlook (level, nbsql_for_no, nbsql_for_yes) as (
    -- What each level of this feature adds to each class's score.
    values
        ('overcast', (-2.079441541679e0), (-0.875468737353e0)),
        ('rain', (-0.980829253011e0), (-1.098612288668e0)),
        ('sunny', (-0.693147180559e0), (-1.386294361119e0))
),

nbsql_wide_weights_temperature (level, nbsql_for_no, nbsql_for_yes) as (
    -- What each level of this feature adds to each class's score.
    values
        ('cool', (-1.386294361119e0), (-1.098612288668e0)),
        ('hot', (-0.980829253011e0), (-1.386294361119e0)),
        ('mild', (-0.980829253011e0), (-0.875468737353e0))
),

nbsql_wide_weights_humidity (level, nbsql_for_no, nbsql_for_yes) as (
    -- What each level of this feature adds to each class's score.
    values
        ('high', (-0.336472236621e0), (-1.011600911678e0)),
        ('normal', (-1.252762968495e0), (-0.451985123743e0))
),

nbsql_wide_weights_windy (level, nbsql_for_no, nbsql_for_yes) as (
    -- What each level of this feature adds to each class's score.
    values
        ('false', (-0.847297860387e0), (-0.451985123743e0)),
        ('no', (-0.847297860387e0), (-0.451985123743e0)),
        ('true', (-0.559615787935e0), (-1.011600911678e0)),
        ('yes', (-0.559615787935e0), (-1.011600911678e0))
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
    left join nbsql_wide_weights_outlook as weights_outlook on weights_outlook.level = nbsql_keys[1]
    left join nbsql_wide_weights_temperature as weights_temperature on weights_temperature.level = nbsql_keys[2]
    left join nbsql_wide_weights_humidity as weights_humidity on weights_humidity.level = nbsql_keys[3]
    left join nbsql_wide_weights_windy as weights_windy on weights_windy.level = nbsql_keys[4]
),

nbsql_wide_posterior as (
    -- The row, and P(class | row) for each class, as in score/posterior.
    with best as (
        select greatest(nbsql_score_no, nbsql_score_yes) as nbsql_best, scores.*
        from nbsql_wide_scores as scores
    ),

    shares as (
        select
            nbsql_source,
            exp(nbsql_score_no - nbsql_best) as nbsql_share_no,
            exp(nbsql_score_yes - nbsql_best) as nbsql_share_yes
        from best
    ),

    totals as (
        select (nbsql_share_no + nbsql_share_yes) as nbsql_total, shares.* from shares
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
    nbsql_source.*, nbsql_prediction as "prediction", nbsql_probability as "probability",
    nbsql_p_no as "p_no", nbsql_p_yes as "p_yes"
from nbsql_score_scored as scored
