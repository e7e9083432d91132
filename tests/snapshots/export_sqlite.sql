-- Naive Bayes for "play": model "model", revision 1, from 14 rows.
-- Written for sqlite by nbsql. It holds values from training.
with nbsql_export_source as (
    -- Rows that hold the same values are scored once, and found again by a fingerprint of those.
    select
        ((quote(nbsql_table."outlook") || ',' || quote(nbsql_table."temperature") || ',') || (quote(nbsql_table."humidity") || ',' || quote(nbsql_table."windy") || ',')) as nbsql_source,
        min(nbsql_table."outlook") as "outlook",
        min(nbsql_table."temperature") as "temperature",
        min(nbsql_table."humidity") as "humidity",
        min(nbsql_table."windy") as "windy"
    from "days" as nbsql_table
    group by 1
),

nbsql_read_rows as not materialized (
    -- A row of the source, with just the model's columns.
    select
        nbsql_table.nbsql_source as nbsql_source,
        (cast(case when typeof(nbsql_table."outlook") <> 'real' then nbsql_table."outlook" when nbsql_table."outlook" = cast(nbsql_table."outlook" as integer) and abs(nbsql_table."outlook") < 1e16 then cast(nbsql_table."outlook" as integer) else replace(case when cast(printf('%!.15g', nbsql_table."outlook") as real) = nbsql_table."outlook" then printf('%!.15g', nbsql_table."outlook") when cast(printf('%!.16g', nbsql_table."outlook") as real) = nbsql_table."outlook" then printf('%!.16g', nbsql_table."outlook") else printf('%!.17g', nbsql_table."outlook") end, '.0e', 'e') end as text) collate binary) as nbsql_value_outlook,
        (cast(case when typeof(nbsql_table."temperature") <> 'real' then nbsql_table."temperature" when nbsql_table."temperature" = cast(nbsql_table."temperature" as integer) and abs(nbsql_table."temperature") < 1e16 then cast(nbsql_table."temperature" as integer) else replace(case when cast(printf('%!.15g', nbsql_table."temperature") as real) = nbsql_table."temperature" then printf('%!.15g', nbsql_table."temperature") when cast(printf('%!.16g', nbsql_table."temperature") as real) = nbsql_table."temperature" then printf('%!.16g', nbsql_table."temperature") else printf('%!.17g', nbsql_table."temperature") end, '.0e', 'e') end as text) collate binary) as nbsql_value_temperature,
        (cast(case when typeof(nbsql_table."humidity") <> 'real' then nbsql_table."humidity" when nbsql_table."humidity" = cast(nbsql_table."humidity" as integer) and abs(nbsql_table."humidity") < 1e16 then cast(nbsql_table."humidity" as integer) else replace(case when cast(printf('%!.15g', nbsql_table."humidity") as real) = nbsql_table."humidity" then printf('%!.15g', nbsql_table."humidity") when cast(printf('%!.16g', nbsql_table."humidity") as real) = nbsql_table."humidity" then printf('%!.16g', nbsql_table."humidity") else printf('%!.17g', nbsql_table."humidity") end, '.0e', 'e') end as text) collate binary) as nbsql_value_humidity,
        (cast(case when typeof(nbsql_table."windy") <> 'real' then nbsql_table."windy" when nbsql_table."windy" = cast(nbsql_table."windy" as integer) and abs(nbsql_table."windy") < 1e16 then cast(nbsql_table."windy" as integer) else replace(case when cast(printf('%!.15g', nbsql_table."windy") as real) = nbsql_table."windy" then printf('%!.15g', nbsql_table."windy") when cast(printf('%!.16g', nbsql_table."windy") as real) = nbsql_table."windy" then printf('%!.16g', nbsql_table."windy") else printf('%!.17g', nbsql_table."windy") end, '.0e', 'e') end as text) collate binary) as nbsql_value_windy
    from nbsql_export_source as nbsql_table
),

nbsql_wide_keys as (
    -- The row, and what each of its values is looked up by.
    select
        case when (lower(nbsql_value_outlook) collate binary) in ('overcast', 'rain', 'sunny') then (lower(nbsql_value_outlook) collate binary) else nullif((lower(case when ltrim(trim(nbsql_value_outlook, char(32, 9, 13, 10, 160, 8239, 12288)), case when trim(nbsql_value_outlook, char(32, 9, 13, 10, 160, 8239, 12288)) glob '+[0-9]*' and trim(nbsql_value_outlook, char(32, 9, 13, 10, 160, 8239, 12288)) not glob '?*[^0-9.]*' then '+' else '' end) glob '[-0-9]*.*0' and rtrim(ltrim(trim(nbsql_value_outlook, char(32, 9, 13, 10, 160, 8239, 12288)), case when trim(nbsql_value_outlook, char(32, 9, 13, 10, 160, 8239, 12288)) glob '+[0-9]*' and trim(nbsql_value_outlook, char(32, 9, 13, 10, 160, 8239, 12288)) not glob '?*[^0-9.]*' then '+' else '' end), '0') glob '*[0-9].' and rtrim(ltrim(trim(nbsql_value_outlook, char(32, 9, 13, 10, 160, 8239, 12288)), case when trim(nbsql_value_outlook, char(32, 9, 13, 10, 160, 8239, 12288)) glob '+[0-9]*' and trim(nbsql_value_outlook, char(32, 9, 13, 10, 160, 8239, 12288)) not glob '?*[^0-9.]*' then '+' else '' end), '0') not glob '?*[^0-9]?*' then rtrim(rtrim(ltrim(trim(nbsql_value_outlook, char(32, 9, 13, 10, 160, 8239, 12288)), case when trim(nbsql_value_outlook, char(32, 9, 13, 10, 160, 8239, 12288)) glob '+[0-9]*' and trim(nbsql_value_outlook, char(32, 9, 13, 10, 160, 8239, 12288)) not glob '?*[^0-9.]*' then '+' else '' end), '0'), '.') else ltrim(trim(nbsql_value_outlook, char(32, 9, 13, 10, 160, 8239, 12288)), case when trim(nbsql_value_outlook, char(32, 9, 13, 10, 160, 8239, 12288)) glob '+[0-9]*' and trim(nbsql_value_outlook, char(32, 9, 13, 10, 160, 8239, 12288)) not glob '?*[^0-9.]*' then '+' else '' end) end) collate binary), '') end as nbsql_key_outlook,
        case when (lower(nbsql_value_temperature) collate binary) in ('cool', 'hot', 'mild') then (lower(nbsql_value_temperature) collate binary) else nullif((lower(case when ltrim(trim(nbsql_value_temperature, char(32, 9, 13, 10, 160, 8239, 12288)), case when trim(nbsql_value_temperature, char(32, 9, 13, 10, 160, 8239, 12288)) glob '+[0-9]*' and trim(nbsql_value_temperature, char(32, 9, 13, 10, 160, 8239, 12288)) not glob '?*[^0-9.]*' then '+' else '' end) glob '[-0-9]*.*0' and rtrim(ltrim(trim(nbsql_value_temperature, char(32, 9, 13, 10, 160, 8239, 12288)), case when trim(nbsql_value_temperature, char(32, 9, 13, 10, 160, 8239, 12288)) glob '+[0-9]*' and trim(nbsql_value_temperature, char(32, 9, 13, 10, 160, 8239, 12288)) not glob '?*[^0-9.]*' then '+' else '' end), '0') glob '*[0-9].' and rtrim(ltrim(trim(nbsql_value_temperature, char(32, 9, 13, 10, 160, 8239, 12288)), case when trim(nbsql_value_temperature, char(32, 9, 13, 10, 160, 8239, 12288)) glob '+[0-9]*' and trim(nbsql_value_temperature, char(32, 9, 13, 10, 160, 8239, 12288)) not glob '?*[^0-9.]*' then '+' else '' end), '0') not glob '?*[^0-9]?*' then rtrim(rtrim(ltrim(trim(nbsql_value_temperature, char(32, 9, 13, 10, 160, 8239, 12288)), case when trim(nbsql_value_temperature, char(32, 9, 13, 10, 160, 8239, 12288)) glob '+[0-9]*' and trim(nbsql_value_temperature, char(32, 9, 13, 10, 160, 8239, 12288)) not glob '?*[^0-9.]*' then '+' else '' end), '0'), '.') else ltrim(trim(nbsql_value_temperature, char(32, 9, 13, 10, 160, 8239, 12288)), case when trim(nbsql_value_temperature, char(32, 9, 13, 10, 160, 8239, 12288)) glob '+[0-9]*' and trim(nbsql_value_temperature, char(32, 9, 13, 10, 160, 8239, 12288)) not glob '?*[^0-9.]*' then '+' else '' end) end) collate binary), '') end as nbsql_key_temperature,
        case when (lower(nbsql_value_humidity) collate binary) in ('high', 'normal') then (lower(nbsql_value_humidity) collate binary) else nullif((lower(case when ltrim(trim(nbsql_value_humidity, char(32, 9, 13, 10, 160, 8239, 12288)), case when trim(nbsql_value_humidity, char(32, 9, 13, 10, 160, 8239, 12288)) glob '+[0-9]*' and trim(nbsql_value_humidity, char(32, 9, 13, 10, 160, 8239, 12288)) not glob '?*[^0-9.]*' then '+' else '' end) glob '[-0-9]*.*0' and rtrim(ltrim(trim(nbsql_value_humidity, char(32, 9, 13, 10, 160, 8239, 12288)), case when trim(nbsql_value_humidity, char(32, 9, 13, 10, 160, 8239, 12288)) glob '+[0-9]*' and trim(nbsql_value_humidity, char(32, 9, 13, 10, 160, 8239, 12288)) not glob '?*[^0-9.]*' then '+' else '' end), '0') glob '*[0-9].' and rtrim(ltrim(trim(nbsql_value_humidity, char(32, 9, 13, 10, 160, 8239, 12288)), case when trim(nbsql_value_humidity, char(32, 9, 13, 10, 160, 8239, 12288)) glob '+[0-9]*' and trim(nbsql_value_humidity, char(32, 9, 13, 10, 160, 8239, 12288)) not glob '?*[^0-9.]*' then '+' else '' end), '0') not glob '?*[^0-9]?*' then rtrim(rtrim(ltrim(trim(nbsql_value_humidity, char(32, 9, 13, 10, 160, 8239, 12288)), case when trim(nbsql_value_humidity, char(32, 9, 13, 10, 160, 8239, 12288)) glob '+[0-9]*' and trim(nbsql_value_humidity, char(32, 9, 13, 10, 160, 8239, 12288)) not glob '?*[^0-9.]*' then '+' else '' end), '0'), '.') else ltrim(trim(nbsql_value_humidity, char(32, 9, 13, 10, 160, 8239, 12288)), case when trim(nbsql_value_humidity, char(32, 9, 13, 10, 160, 8239, 12288)) glob '+[0-9]*' and trim(nbsql_value_humidity, char(32, 9, 13, 10, 160, 8239, 12288)) not glob '?*[^0-9.]*' then '+' else '' end) end) collate binary), '') end as nbsql_key_humidity,
        case when (lower(nbsql_value_windy) collate binary) in ('0', '1', 'false', 'no', 'true', 'yes') then (lower(nbsql_value_windy) collate binary) else nullif((lower(case when ltrim(trim(nbsql_value_windy, char(32, 9, 13, 10, 160, 8239, 12288)), case when trim(nbsql_value_windy, char(32, 9, 13, 10, 160, 8239, 12288)) glob '+[0-9]*' and trim(nbsql_value_windy, char(32, 9, 13, 10, 160, 8239, 12288)) not glob '?*[^0-9.]*' then '+' else '' end) glob '[-0-9]*.*0' and rtrim(ltrim(trim(nbsql_value_windy, char(32, 9, 13, 10, 160, 8239, 12288)), case when trim(nbsql_value_windy, char(32, 9, 13, 10, 160, 8239, 12288)) glob '+[0-9]*' and trim(nbsql_value_windy, char(32, 9, 13, 10, 160, 8239, 12288)) not glob '?*[^0-9.]*' then '+' else '' end), '0') glob '*[0-9].' and rtrim(ltrim(trim(nbsql_value_windy, char(32, 9, 13, 10, 160, 8239, 12288)), case when trim(nbsql_value_windy, char(32, 9, 13, 10, 160, 8239, 12288)) glob '+[0-9]*' and trim(nbsql_value_windy, char(32, 9, 13, 10, 160, 8239, 12288)) not glob '?*[^0-9.]*' then '+' else '' end), '0') not glob '?*[^0-9]?*' then rtrim(rtrim(ltrim(trim(nbsql_value_windy, char(32, 9, 13, 10, 160, 8239, 12288)), case when trim(nbsql_value_windy, char(32, 9, 13, 10, 160, 8239, 12288)) glob '+[0-9]*' and trim(nbsql_value_windy, char(32, 9, 13, 10, 160, 8239, 12288)) not glob '?*[^0-9.]*' then '+' else '' end), '0'), '.') else ltrim(trim(nbsql_value_windy, char(32, 9, 13, 10, 160, 8239, 12288)), case when trim(nbsql_value_windy, char(32, 9, 13, 10, 160, 8239, 12288)) glob '+[0-9]*' and trim(nbsql_value_windy, char(32, 9, 13, 10, 160, 8239, 12288)) not glob '?*[^0-9.]*' then '+' else '' end) end) collate binary), '') end as nbsql_key_windy,
        each_row.*
    from nbsql_read_rows as each_row limit -1 offset 0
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
        ('0', (-0.847297860387e0), (-0.451985123743e0)),
        ('1', (-0.559615787935e0), (-1.011600911678e0)),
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
    limit -1 offset 0
),

nbsql_wide_posterior as (
    -- The row, and P(class | row) for each class, as in score/posterior.
    with best as (
        select max(nbsql_score_no, nbsql_score_yes) as nbsql_best, scores.*
        from nbsql_wide_scores as scores limit -1 offset 0
    ),

    shares as (
        select
            nbsql_source,
            exp(nbsql_score_no - nbsql_best) as nbsql_share_no,
            exp(nbsql_score_yes - nbsql_best) as nbsql_share_yes
        from best limit -1 offset 0
    ),

    totals as (
        select (nbsql_share_no + nbsql_share_yes) as nbsql_total, shares.* from shares limit -1 offset 0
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
left join nbsql_score_scored as scored on scored.nbsql_source = ((quote(nbsql_table."outlook") || ',' || quote(nbsql_table."temperature") || ',') || (quote(nbsql_table."humidity") || ',' || quote(nbsql_table."windy") || ','))
