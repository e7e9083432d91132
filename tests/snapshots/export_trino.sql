-- Naive Bayes for "play": model "model", revision 1, from 14 rows.
-- Written for trino by nbsql. It holds values from training.
with nbsql_export_source as (
    -- Rows that hold the same values are scored once, and found again by a fingerprint of those.
    select
        sha256(to_utf8(((json_format(cast(array[cast(nbsql_table."outlook" as varchar)] as json)) || json_format(cast(array[cast(nbsql_table."temperature" as varchar)] as json))) || (json_format(cast(array[cast(nbsql_table."humidity" as varchar)] as json)) || json_format(cast(array[cast(nbsql_table."windy" as varchar)] as json)))))) as nbsql_source,
        min(nbsql_table."outlook") as "outlook",
        min(nbsql_table."temperature") as "temperature",
        min(nbsql_table."humidity") as "humidity",
        min(nbsql_table."windy") as "windy"
    from "days" as nbsql_table
    group by 1
),

nbsql_read_rows as (
    -- A row of the source, with just the model's columns.
    select
        nbsql_table.nbsql_source as nbsql_source,
        case when typeof(nbsql_table."outlook") like 'decimal%' then regexp_replace(case when typeof(nbsql_table."outlook") like 'decimal%' then regexp_replace(cast(nbsql_table."outlook" as varchar), '[.]0+$', '') when typeof(nbsql_table."outlook") like 'char%' then rtrim(cast(nbsql_table."outlook" as varchar)) when typeof(nbsql_table."outlook") like 'timestamp%' then regexp_replace(cast(nbsql_table."outlook" as varchar), '[.]0+$|([.][0-9]*[1-9])0+$', '$1') when typeof(nbsql_table."outlook") not in ('double', 'real') then cast(nbsql_table."outlook" as varchar) when try_cast(cast(nbsql_table."outlook" as varchar) as double) % 1 = 0 and abs(try_cast(cast(nbsql_table."outlook" as varchar) as double)) < 1e15 then cast(cast(try_cast(cast(nbsql_table."outlook" as varchar) as double) as bigint) as varchar) else nullif(if(nbsql_table."outlook" is not null, format('%s', nbsql_table."outlook")), 'NaN') end, '^([-+]?[0-9]+[.][0-9]*[1-9])0+\z', '$1') else coalesce(if(typeof(nbsql_table."outlook") like 'timestamp% with time zone', regexp_replace(cast(cast(at_timezone(try_cast(cast(nbsql_table."outlook" as varchar) as timestamp(6) with time zone), 'UTC') as timestamp(6)) as varchar), '[.]?0*$', '') || '+00'), case when typeof(nbsql_table."outlook") like 'decimal%' then regexp_replace(cast(nbsql_table."outlook" as varchar), '[.]0+$', '') when typeof(nbsql_table."outlook") like 'char%' then rtrim(cast(nbsql_table."outlook" as varchar)) when typeof(nbsql_table."outlook") like 'timestamp%' then regexp_replace(cast(nbsql_table."outlook" as varchar), '[.]0+$|([.][0-9]*[1-9])0+$', '$1') when typeof(nbsql_table."outlook") not in ('double', 'real') then cast(nbsql_table."outlook" as varchar) when try_cast(cast(nbsql_table."outlook" as varchar) as double) % 1 = 0 and abs(try_cast(cast(nbsql_table."outlook" as varchar) as double)) < 1e15 then cast(cast(try_cast(cast(nbsql_table."outlook" as varchar) as double) as bigint) as varchar) else nullif(if(nbsql_table."outlook" is not null, format('%s', nbsql_table."outlook")), 'NaN') end) end as nbsql_value_outlook,
        case when typeof(nbsql_table."temperature") like 'decimal%' then regexp_replace(case when typeof(nbsql_table."temperature") like 'decimal%' then regexp_replace(cast(nbsql_table."temperature" as varchar), '[.]0+$', '') when typeof(nbsql_table."temperature") like 'char%' then rtrim(cast(nbsql_table."temperature" as varchar)) when typeof(nbsql_table."temperature") like 'timestamp%' then regexp_replace(cast(nbsql_table."temperature" as varchar), '[.]0+$|([.][0-9]*[1-9])0+$', '$1') when typeof(nbsql_table."temperature") not in ('double', 'real') then cast(nbsql_table."temperature" as varchar) when try_cast(cast(nbsql_table."temperature" as varchar) as double) % 1 = 0 and abs(try_cast(cast(nbsql_table."temperature" as varchar) as double)) < 1e15 then cast(cast(try_cast(cast(nbsql_table."temperature" as varchar) as double) as bigint) as varchar) else nullif(if(nbsql_table."temperature" is not null, format('%s', nbsql_table."temperature")), 'NaN') end, '^([-+]?[0-9]+[.][0-9]*[1-9])0+\z', '$1') else coalesce(if(typeof(nbsql_table."temperature") like 'timestamp% with time zone', regexp_replace(cast(cast(at_timezone(try_cast(cast(nbsql_table."temperature" as varchar) as timestamp(6) with time zone), 'UTC') as timestamp(6)) as varchar), '[.]?0*$', '') || '+00'), case when typeof(nbsql_table."temperature") like 'decimal%' then regexp_replace(cast(nbsql_table."temperature" as varchar), '[.]0+$', '') when typeof(nbsql_table."temperature") like 'char%' then rtrim(cast(nbsql_table."temperature" as varchar)) when typeof(nbsql_table."temperature") like 'timestamp%' then regexp_replace(cast(nbsql_table."temperature" as varchar), '[.]0+$|([.][0-9]*[1-9])0+$', '$1') when typeof(nbsql_table."temperature") not in ('double', 'real') then cast(nbsql_table."temperature" as varchar) when try_cast(cast(nbsql_table."temperature" as varchar) as double) % 1 = 0 and abs(try_cast(cast(nbsql_table."temperature" as varchar) as double)) < 1e15 then cast(cast(try_cast(cast(nbsql_table."temperature" as varchar) as double) as bigint) as varchar) else nullif(if(nbsql_table."temperature" is not null, format('%s', nbsql_table."temperature")), 'NaN') end) end as nbsql_value_temperature,
        case when typeof(nbsql_table."humidity") like 'decimal%' then regexp_replace(case when typeof(nbsql_table."humidity") like 'decimal%' then regexp_replace(cast(nbsql_table."humidity" as varchar), '[.]0+$', '') when typeof(nbsql_table."humidity") like 'char%' then rtrim(cast(nbsql_table."humidity" as varchar)) when typeof(nbsql_table."humidity") like 'timestamp%' then regexp_replace(cast(nbsql_table."humidity" as varchar), '[.]0+$|([.][0-9]*[1-9])0+$', '$1') when typeof(nbsql_table."humidity") not in ('double', 'real') then cast(nbsql_table."humidity" as varchar) when try_cast(cast(nbsql_table."humidity" as varchar) as double) % 1 = 0 and abs(try_cast(cast(nbsql_table."humidity" as varchar) as double)) < 1e15 then cast(cast(try_cast(cast(nbsql_table."humidity" as varchar) as double) as bigint) as varchar) else nullif(if(nbsql_table."humidity" is not null, format('%s', nbsql_table."humidity")), 'NaN') end, '^([-+]?[0-9]+[.][0-9]*[1-9])0+\z', '$1') else coalesce(if(typeof(nbsql_table."humidity") like 'timestamp% with time zone', regexp_replace(cast(cast(at_timezone(try_cast(cast(nbsql_table."humidity" as varchar) as timestamp(6) with time zone), 'UTC') as timestamp(6)) as varchar), '[.]?0*$', '') || '+00'), case when typeof(nbsql_table."humidity") like 'decimal%' then regexp_replace(cast(nbsql_table."humidity" as varchar), '[.]0+$', '') when typeof(nbsql_table."humidity") like 'char%' then rtrim(cast(nbsql_table."humidity" as varchar)) when typeof(nbsql_table."humidity") like 'timestamp%' then regexp_replace(cast(nbsql_table."humidity" as varchar), '[.]0+$|([.][0-9]*[1-9])0+$', '$1') when typeof(nbsql_table."humidity") not in ('double', 'real') then cast(nbsql_table."humidity" as varchar) when try_cast(cast(nbsql_table."humidity" as varchar) as double) % 1 = 0 and abs(try_cast(cast(nbsql_table."humidity" as varchar) as double)) < 1e15 then cast(cast(try_cast(cast(nbsql_table."humidity" as varchar) as double) as bigint) as varchar) else nullif(if(nbsql_table."humidity" is not null, format('%s', nbsql_table."humidity")), 'NaN') end) end as nbsql_value_humidity,
        case when typeof(nbsql_table."windy") like 'decimal%' then regexp_replace(case when typeof(nbsql_table."windy") like 'decimal%' then regexp_replace(cast(nbsql_table."windy" as varchar), '[.]0+$', '') when typeof(nbsql_table."windy") like 'char%' then rtrim(cast(nbsql_table."windy" as varchar)) when typeof(nbsql_table."windy") like 'timestamp%' then regexp_replace(cast(nbsql_table."windy" as varchar), '[.]0+$|([.][0-9]*[1-9])0+$', '$1') when typeof(nbsql_table."windy") not in ('double', 'real') then cast(nbsql_table."windy" as varchar) when try_cast(cast(nbsql_table."windy" as varchar) as double) % 1 = 0 and abs(try_cast(cast(nbsql_table."windy" as varchar) as double)) < 1e15 then cast(cast(try_cast(cast(nbsql_table."windy" as varchar) as double) as bigint) as varchar) else nullif(if(nbsql_table."windy" is not null, format('%s', nbsql_table."windy")), 'NaN') end, '^([-+]?[0-9]+[.][0-9]*[1-9])0+\z', '$1') else coalesce(if(typeof(nbsql_table."windy") like 'timestamp% with time zone', regexp_replace(cast(cast(at_timezone(try_cast(cast(nbsql_table."windy" as varchar) as timestamp(6) with time zone), 'UTC') as timestamp(6)) as varchar), '[.]?0*$', '') || '+00'), case when typeof(nbsql_table."windy") like 'decimal%' then regexp_replace(cast(nbsql_table."windy" as varchar), '[.]0+$', '') when typeof(nbsql_table."windy") like 'char%' then rtrim(cast(nbsql_table."windy" as varchar)) when typeof(nbsql_table."windy") like 'timestamp%' then regexp_replace(cast(nbsql_table."windy" as varchar), '[.]0+$|([.][0-9]*[1-9])0+$', '$1') when typeof(nbsql_table."windy") not in ('double', 'real') then cast(nbsql_table."windy" as varchar) when try_cast(cast(nbsql_table."windy" as varchar) as double) % 1 = 0 and abs(try_cast(cast(nbsql_table."windy" as varchar) as double)) < 1e15 then cast(cast(try_cast(cast(nbsql_table."windy" as varchar) as double) as bigint) as varchar) else nullif(if(nbsql_table."windy" is not null, format('%s', nbsql_table."windy")), 'NaN') end) end as nbsql_value_windy
    from nbsql_export_source as nbsql_table
),

nbsql_wide_keys as (
    -- The row, and what each of its values is looked up by.
    select
        case when lower(nbsql_value_outlook) in ('overcast', 'rain', 'sunny') then lower(nbsql_value_outlook) else nullif(replace(replace(lower(normalize(regexp_replace(regexp_replace(regexp_replace(nbsql_value_outlook, '\A[\x{20}\x{9}\x{d}\x{a}\x{a0}\x{202f}\x{3000}]+|[\x{20}\x{9}\x{d}\x{a}\x{a0}\x{202f}\x{3000}]+\z', ''), '^[+]([0-9][0-9.]*)\z', '$1'), '^(-?[0-9]+)[.]0+\z', '$1'))), 'ς', 'σ'), 'ß', 'ss'), '') end as nbsql_key_outlook,
        case when lower(nbsql_value_temperature) in ('cool', 'hot', 'mild') then lower(nbsql_value_temperature) else nullif(replace(replace(lower(normalize(regexp_replace(regexp_replace(regexp_replace(nbsql_value_temperature, '\A[\x{20}\x{9}\x{d}\x{a}\x{a0}\x{202f}\x{3000}]+|[\x{20}\x{9}\x{d}\x{a}\x{a0}\x{202f}\x{3000}]+\z', ''), '^[+]([0-9][0-9.]*)\z', '$1'), '^(-?[0-9]+)[.]0+\z', '$1'))), 'ς', 'σ'), 'ß', 'ss'), '') end as nbsql_key_temperature,
        case when lower(nbsql_value_humidity) in ('high', 'normal') then lower(nbsql_value_humidity) else nullif(replace(replace(lower(normalize(regexp_replace(regexp_replace(regexp_replace(nbsql_value_humidity, '\A[\x{20}\x{9}\x{d}\x{a}\x{a0}\x{202f}\x{3000}]+|[\x{20}\x{9}\x{d}\x{a}\x{a0}\x{202f}\x{3000}]+\z', ''), '^[+]([0-9][0-9.]*)\z', '$1'), '^(-?[0-9]+)[.]0+\z', '$1'))), 'ς', 'σ'), 'ß', 'ss'), '') end as nbsql_key_humidity,
        case when lower(nbsql_value_windy) in ('false', 'no', 'true', 'yes') then lower(nbsql_value_windy) else nullif(replace(replace(lower(normalize(regexp_replace(regexp_replace(regexp_replace(nbsql_value_windy, '\A[\x{20}\x{9}\x{d}\x{a}\x{a0}\x{202f}\x{3000}]+|[\x{20}\x{9}\x{d}\x{a}\x{a0}\x{202f}\x{3000}]+\z', ''), '^[+]([0-9][0-9.]*)\z', '$1'), '^(-?[0-9]+)[.]0+\z', '$1'))), 'ς', 'σ'), 'ß', 'ss'), '') end as nbsql_key_windy,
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
    nbsql_table.*, nbsql_prediction as "prediction", nbsql_probability as "probability",
    nbsql_p_no as "p_no", nbsql_p_yes as "p_yes"
from "days" as nbsql_table
left join nbsql_score_scored as scored on scored.nbsql_source = sha256(to_utf8(((json_format(cast(array[cast(nbsql_table."outlook" as varchar)] as json)) || json_format(cast(array[cast(nbsql_table."temperature" as varchar)] as json))) || (json_format(cast(array[cast(nbsql_table."humidity" as varchar)] as json)) || json_format(cast(array[cast(nbsql_table."windy" as varchar)] as json))))))
