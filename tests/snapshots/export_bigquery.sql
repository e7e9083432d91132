-- Naive Bayes for "play": model "model", revision 1, from 14 rows.
-- Written for bigquery by nbsql. It holds values from training.
with nbsql_export_source as (
    -- Rows that hold the same values are scored once, and found again by a fingerprint of those.
    select
        sha256(concat(concat(to_json_string(struct(nbsql_table.`outlook`)), to_json_string(struct(nbsql_table.`temperature`))), concat(to_json_string(struct(nbsql_table.`humidity`)), to_json_string(struct(nbsql_table.`windy`))))) as nbsql_source,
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
        case typeof(nbsql_table.`outlook`) when 'FLOAT64' then nullif(cast(nbsql_table.`outlook` as string), 'nan') when 'TIMESTAMP' then concat(format_timestamp('%F %H:%M:%E*S', safe_cast(cast(nbsql_table.`outlook` as string) as timestamp), 'UTC'), '+00') when 'DATETIME' then regexp_replace(cast(nbsql_table.`outlook` as string), r'([.][0-9]*[1-9])0+$', r'\1') else cast(cast(cast(nbsql_table.`outlook` as string) as bytes) as string) end as nbsql_value_outlook,
        case typeof(nbsql_table.`temperature`) when 'FLOAT64' then nullif(cast(nbsql_table.`temperature` as string), 'nan') when 'TIMESTAMP' then concat(format_timestamp('%F %H:%M:%E*S', safe_cast(cast(nbsql_table.`temperature` as string) as timestamp), 'UTC'), '+00') when 'DATETIME' then regexp_replace(cast(nbsql_table.`temperature` as string), r'([.][0-9]*[1-9])0+$', r'\1') else cast(cast(cast(nbsql_table.`temperature` as string) as bytes) as string) end as nbsql_value_temperature,
        case typeof(nbsql_table.`humidity`) when 'FLOAT64' then nullif(cast(nbsql_table.`humidity` as string), 'nan') when 'TIMESTAMP' then concat(format_timestamp('%F %H:%M:%E*S', safe_cast(cast(nbsql_table.`humidity` as string) as timestamp), 'UTC'), '+00') when 'DATETIME' then regexp_replace(cast(nbsql_table.`humidity` as string), r'([.][0-9]*[1-9])0+$', r'\1') else cast(cast(cast(nbsql_table.`humidity` as string) as bytes) as string) end as nbsql_value_humidity,
        case typeof(nbsql_table.`windy`) when 'FLOAT64' then nullif(cast(nbsql_table.`windy` as string), 'nan') when 'TIMESTAMP' then concat(format_timestamp('%F %H:%M:%E*S', safe_cast(cast(nbsql_table.`windy` as string) as timestamp), 'UTC'), '+00') when 'DATETIME' then regexp_replace(cast(nbsql_table.`windy` as string), r'([.][0-9]*[1-9])0+$', r'\1') else cast(cast(cast(nbsql_table.`windy` as string) as bytes) as string) end as nbsql_value_windy
    from nbsql_export_source as nbsql_table
),

nbsql_wide_keys as (
    -- The row, and what each of its values is looked up by.
    select
        case when lower(nbsql_value_outlook) in ('overcast', 'rain', 'sunny') then lower(nbsql_value_outlook) else nullif(replace(replace(lower(replace(normalize(regexp_replace(regexp_replace(trim(nbsql_value_outlook, ' \t\r\n  　'), r'^[+]([0-9][0-9.]*)$', r'\1'), r'^(-?[0-9]+)[.]0+$', r'\1')), 'İ', 'i')), 'ς', 'σ'), 'ß', 'ss'), '') end as nbsql_key_outlook,
        case when lower(nbsql_value_temperature) in ('cool', 'hot', 'mild') then lower(nbsql_value_temperature) else nullif(replace(replace(lower(replace(normalize(regexp_replace(regexp_replace(trim(nbsql_value_temperature, ' \t\r\n  　'), r'^[+]([0-9][0-9.]*)$', r'\1'), r'^(-?[0-9]+)[.]0+$', r'\1')), 'İ', 'i')), 'ς', 'σ'), 'ß', 'ss'), '') end as nbsql_key_temperature,
        case when lower(nbsql_value_humidity) in ('high', 'normal') then lower(nbsql_value_humidity) else nullif(replace(replace(lower(replace(normalize(regexp_replace(regexp_replace(trim(nbsql_value_humidity, ' \t\r\n  　'), r'^[+]([0-9][0-9.]*)$', r'\1'), r'^(-?[0-9]+)[.]0+$', r'\1')), 'İ', 'i')), 'ς', 'σ'), 'ß', 'ss'), '') end as nbsql_key_humidity,
        case when lower(nbsql_value_windy) in ('false', 'no', 'true', 'yes') then lower(nbsql_value_windy) else nullif(replace(replace(lower(replace(normalize(regexp_replace(regexp_replace(trim(nbsql_value_windy, ' \t\r\n  　'), r'^[+]([0-9][0-9.]*)$', r'\1'), r'^(-?[0-9]+)[.]0+$', r'\1')), 'İ', 'i')), 'ς', 'σ'), 'ß', 'ss'), '') end as nbsql_key_windy,
        each_row.*
    from nbsql_read_rows as each_row
),

nbsql_wide_weights_outlook as (
    -- What each level of this feature adds to each class's score.
    select * from unnest([
        struct('overcast' as level, (-2.079441541679e0) as nbsql_for_no, (-0.875468737353e0) as nbsql_for_yes),
        ('rain', (-0.980829253011e0), (-1.098612288668e0)),
        ('sunny', (-0.693147180559e0), (-1.386294361119e0))])
),

nbsql_wide_weights_temperature as (
    -- What each level of this feature adds to each class's score.
    select * from unnest([
        struct('cool' as level, (-1.386294361119e0) as nbsql_for_no, (-1.098612288668e0) as nbsql_for_yes),
        ('hot', (-0.980829253011e0), (-1.386294361119e0)),
        ('mild', (-0.980829253011e0), (-0.875468737353e0))])
),

nbsql_wide_weights_humidity as (
    -- What each level of this feature adds to each class's score.
    select * from unnest([
        struct('high' as level, (-0.336472236621e0) as nbsql_for_no, (-1.011600911678e0) as nbsql_for_yes),
        ('normal', (-1.252762968495e0), (-0.451985123743e0))])
),

nbsql_wide_weights_windy as (
    -- What each level of this feature adds to each class's score.
    select * from unnest([
        struct('false' as level, (-0.847297860387e0) as nbsql_for_no, (-0.451985123743e0) as nbsql_for_yes),
        ('no', (-0.847297860387e0), (-0.451985123743e0)),
        ('true', (-0.559615787935e0), (-1.011600911678e0)),
        ('yes', (-0.559615787935e0), (-1.011600911678e0))])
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
    nbsql_table.*, nbsql_prediction as `prediction`, nbsql_probability as `probability`,
    nbsql_p_no as `p_no`, nbsql_p_yes as `p_yes`
from `days` as nbsql_table
left join nbsql_score_scored as scored on scored.nbsql_source = sha256(concat(concat(to_json_string(struct(nbsql_table.`outlook`)), to_json_string(struct(nbsql_table.`temperature`))), concat(to_json_string(struct(nbsql_table.`humidity`)), to_json_string(struct(nbsql_table.`windy`)))))
