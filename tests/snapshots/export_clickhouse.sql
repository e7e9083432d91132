-- Naive Bayes for "play": model "model", revision 1, from 14 rows.
-- Written for clickhouse by nbsql. It holds values from training.
with nbsql_export_source as (
    -- Rows that hold the same values are scored once, and found again by a fingerprint of those.
    select
        sipHash128(concat(concat(toJSONString([toString(nbsql_table.`outlook`)]), toJSONString([toString(nbsql_table.`temperature`)])), concat(toJSONString([toString(nbsql_table.`humidity`)]), toJSONString([toString(nbsql_table.`windy`)])))) as nbsql_source,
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
        multiIf(match(toTypeName(nbsql_table.`outlook`), 'Float'), nullIf(toString(nbsql_table.`outlook`), 'nan'), match(toTypeName(nbsql_table.`outlook`), 'DateTime.*\x27'), concat(replaceRegexpOne(toString(toDateTime64(nbsql_table.`outlook`, 6, 'UTC')), '[.]0+$|([.][0-9]*[1-9])0+$', '\\1'), '+00'), match(toTypeName(nbsql_table.`outlook`), 'DateTime'), replaceRegexpOne(toString(nbsql_table.`outlook`), '[.]0+$|([.][0-9]*[1-9])0+$', '\\1'), toString(nbsql_table.`outlook`)) as nbsql_value_outlook,
        multiIf(match(toTypeName(nbsql_table.`temperature`), 'Float'), nullIf(toString(nbsql_table.`temperature`), 'nan'), match(toTypeName(nbsql_table.`temperature`), 'DateTime.*\x27'), concat(replaceRegexpOne(toString(toDateTime64(nbsql_table.`temperature`, 6, 'UTC')), '[.]0+$|([.][0-9]*[1-9])0+$', '\\1'), '+00'), match(toTypeName(nbsql_table.`temperature`), 'DateTime'), replaceRegexpOne(toString(nbsql_table.`temperature`), '[.]0+$|([.][0-9]*[1-9])0+$', '\\1'), toString(nbsql_table.`temperature`)) as nbsql_value_temperature,
        multiIf(match(toTypeName(nbsql_table.`humidity`), 'Float'), nullIf(toString(nbsql_table.`humidity`), 'nan'), match(toTypeName(nbsql_table.`humidity`), 'DateTime.*\x27'), concat(replaceRegexpOne(toString(toDateTime64(nbsql_table.`humidity`, 6, 'UTC')), '[.]0+$|([.][0-9]*[1-9])0+$', '\\1'), '+00'), match(toTypeName(nbsql_table.`humidity`), 'DateTime'), replaceRegexpOne(toString(nbsql_table.`humidity`), '[.]0+$|([.][0-9]*[1-9])0+$', '\\1'), toString(nbsql_table.`humidity`)) as nbsql_value_humidity,
        multiIf(match(toTypeName(nbsql_table.`windy`), 'Float'), nullIf(toString(nbsql_table.`windy`), 'nan'), match(toTypeName(nbsql_table.`windy`), 'DateTime.*\x27'), concat(replaceRegexpOne(toString(toDateTime64(nbsql_table.`windy`, 6, 'UTC')), '[.]0+$|([.][0-9]*[1-9])0+$', '\\1'), '+00'), match(toTypeName(nbsql_table.`windy`), 'DateTime'), replaceRegexpOne(toString(nbsql_table.`windy`), '[.]0+$|([.][0-9]*[1-9])0+$', '\\1'), toString(nbsql_table.`windy`)) as nbsql_value_windy
    from nbsql_export_source as nbsql_table
),

nbsql_wide_keys as (
    -- The row, and what each of its values is looked up by.
    select
        coalesce(nullIf(transform(nbsql_value_outlook, ['overcast', 'rain', 'sunny'], arrayEnumerate(['overcast', 'rain', 'sunny']), 0), 0), case when nbsql_value_outlook is null then null else nullIf(transform(nullif(replace(replace(lowerUTF8(replace(normalizeUTF8NFC(replaceRegexpOne(replaceRegexpOne(replaceRegexpAll(nbsql_value_outlook, '^[ \t\r\n  　]+|[ \t\r\n  　]+$', ''), '^[+]([0-9][0-9.]*)$', '\\1'), '^(-?[0-9]+)[.]0+$', '\\1')), 'İ', 'i')), 'ς', 'σ'), 'ß', 'ss'), ''), ['overcast', 'rain', 'sunny'], arrayEnumerate(['overcast', 'rain', 'sunny']), 0), 0) end) as nbsql_key_outlook,
        coalesce(nullIf(transform(nbsql_value_temperature, ['cool', 'hot', 'mild'], arrayEnumerate(['cool', 'hot', 'mild']), 0), 0), case when nbsql_value_temperature is null then null else nullIf(transform(nullif(replace(replace(lowerUTF8(replace(normalizeUTF8NFC(replaceRegexpOne(replaceRegexpOne(replaceRegexpAll(nbsql_value_temperature, '^[ \t\r\n  　]+|[ \t\r\n  　]+$', ''), '^[+]([0-9][0-9.]*)$', '\\1'), '^(-?[0-9]+)[.]0+$', '\\1')), 'İ', 'i')), 'ς', 'σ'), 'ß', 'ss'), ''), ['cool', 'hot', 'mild'], arrayEnumerate(['cool', 'hot', 'mild']), 0), 0) end) as nbsql_key_temperature,
        coalesce(nullIf(transform(nbsql_value_humidity, ['high', 'normal'], arrayEnumerate(['high', 'normal']), 0), 0), case when nbsql_value_humidity is null then null else nullIf(transform(nullif(replace(replace(lowerUTF8(replace(normalizeUTF8NFC(replaceRegexpOne(replaceRegexpOne(replaceRegexpAll(nbsql_value_humidity, '^[ \t\r\n  　]+|[ \t\r\n  　]+$', ''), '^[+]([0-9][0-9.]*)$', '\\1'), '^(-?[0-9]+)[.]0+$', '\\1')), 'İ', 'i')), 'ς', 'σ'), 'ß', 'ss'), ''), ['high', 'normal'], arrayEnumerate(['high', 'normal']), 0), 0) end) as nbsql_key_humidity,
        coalesce(nullIf(transform(nbsql_value_windy, ['false', 'no', 'true', 'yes'], arrayEnumerate(['false', 'no', 'true', 'yes']), 0), 0), case when nbsql_value_windy is null then null else nullIf(transform(nullif(replace(replace(lowerUTF8(replace(normalizeUTF8NFC(replaceRegexpOne(replaceRegexpOne(replaceRegexpAll(nbsql_value_windy, '^[ \t\r\n  　]+|[ \t\r\n  　]+$', ''), '^[+]([0-9][0-9.]*)$', '\\1'), '^(-?[0-9]+)[.]0+$', '\\1')), 'İ', 'i')), 'ς', 'σ'), 'ß', 'ss'), ''), ['false', 'no', 'true', 'yes'], arrayEnumerate(['false', 'no', 'true', 'yes']), 0), 0) end) as nbsql_key_windy,
        each_row.*
    from nbsql_read_rows as each_row
),

nbsql_wide_scores as (
    -- The row, and for each class ln P(class) + Σ ln P(value | class). A missing or unseen value adds 0.
    select
        nbsql_source,
        (-1.029619417181e0) + (coalesce([(-2.079441541679e0), (-0.980829253011e0), (-0.693147180559e0)][nbsql_key_outlook], 0)
            + coalesce([(-1.386294361119e0), (-0.980829253011e0), (-0.980829253011e0)][nbsql_key_temperature], 0)
            + coalesce([(-0.336472236621e0), (-1.252762968495e0)][nbsql_key_humidity], 0)
            + coalesce([(-0.847297860387e0), (-0.847297860387e0), (-0.559615787935e0), (-0.559615787935e0)][nbsql_key_windy], 0)) as nbsql_score_no,
        (-0.441832752279e0) + (coalesce([(-0.875468737353e0), (-1.098612288668e0), (-1.386294361119e0)][nbsql_key_outlook], 0)
            + coalesce([(-1.098612288668e0), (-1.386294361119e0), (-0.875468737353e0)][nbsql_key_temperature], 0)
            + coalesce([(-1.011600911678e0), (-0.451985123743e0)][nbsql_key_humidity], 0)
            + coalesce([(-0.451985123743e0), (-0.451985123743e0), (-1.011600911678e0), (-1.011600911678e0)][nbsql_key_windy], 0)) as nbsql_score_yes
    from nbsql_wide_keys as keyed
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
left join nbsql_score_scored as scored on scored.nbsql_source = sipHash128(concat(concat(toJSONString([toString(nbsql_table.`outlook`)]), toJSONString([toString(nbsql_table.`temperature`)])), concat(toJSONString([toString(nbsql_table.`humidity`)]), toJSONString([toString(nbsql_table.`windy`)]))))
settings join_use_nulls = 1, prefer_column_name_to_alias = 1, precise_float_parsing = 1, short_circuit_function_evaluation = 'enable', max_ast_elements = 500000
