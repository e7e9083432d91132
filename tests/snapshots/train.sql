-- == Check the database's settings
select current_setting('default_collation'), current_setting('default_order'),
    current_setting('preserve_insertion_order');

-- == Look at the shapes of the columns' values
-- What one column's values of one shape look like, from which its role is chosen.
with spellings as (
    select feature, lower(written) as cell, min(written) as written, sum(tally) as tally
    from (select feature, regexp_replace(value, '^[ \t\r\n  　]+|[ \t\r\n  　]+$', '', 'g') as written, tally from (
-- A value of one column, as text, and how many of the rows that are looked at have it.
with sample as (
    select (cast(source."outlook" as varchar) collate "binary") as "outlook",
    (cast(source."temperature" as varchar) collate "binary") as "temperature",
    (cast(source."humidity" as varchar) collate "binary") as "humidity",
    (cast(source."windy" as varchar) collate "binary") as "windy",
    (cast(source."play" as varchar) collate "binary") as "play"
    from (select f0 as "outlook", f1 as "temperature", f2 as "humidity", f3 as "windy", f4 as "play" from read_csv(...)
),
cells as (
    select unnest(['outlook', 'temperature', 'humidity', 'windy', 'play']) as feature, unnest([cast(unpivoted."outlook" as varchar), cast(unpivoted."temperature" as varchar), cast(unpivoted."humidity" as varchar), cast(unpivoted."windy" as varchar), cast(unpivoted."play" as varchar)]) as value
    from sample as unpivoted
)
select feature, value, count(*) as tally from cells group by feature, value
) as as_written) as trimmed
    group by 1, 2
),
parsed as (
    select feature, cell, written, tally, case when isfinite(try_cast(cell as double)) and abs(try_cast(cell as double)) < 1e+100 then try_cast(cell as double) end as number
    from spellings
),
shaped as (
    select parsed.*, case
        when cell is null or cell = '' then 'blank'
        when lower(regexp_replace(cell, '^[ \t\r\n  　]+|[ \t\r\n  　]+$', '', 'g')) in ('', 'na', 'n/a', 'nan', '?', '-', '–', '—', 'null', 'none', '<na>', '\n', '#n/a', '#div/0!', '#value!', '#ref!', '#name?', '#num!', '#null!', '#spill!', '#calc!', 'inf', '+inf', '-inf', 'infinity', '+infinity', '-infinity') then 'marker'
        when number is not null then case
            when regexp_matches(cell, '^[-+]?[1-9][0-9]{0,2}[.][0-9]{3}$') then 'either_point'
            when regexp_matches(cell, '^0[0-9]+$') then 'padded'
            when regexp_matches(cell, '^(19|20)[0-9]{2}(0[1-9]|1[0-2])(0[1-9]|[12][0-9]|3[01])$') then 'compact_date'
            when regexp_matches(cell, '^[-+]?[0-9]+$') then 'integer'
            when regexp_matches(cell, '^[-+]?[0-9]+[.]0*$') then 'whole_point'
            else 'point' end
        when regexp_matches(cell, '^[-+−]?[1-9][0-9]{0,2},[0-9]{3}$') then 'either_comma'
        when regexp_matches(cell, '^[-+−]?[1-9][0-9]{0,2}([   ''’][0-9]{3})*$') then 'spaced'
        when regexp_matches(cell, '^[-+−]?(([0-9]+|[1-9][0-9]{0,2}(([,][0-9]{2,3})*[,][0-9]{3}|([   ''’][0-9]{2,3})*[   ''’][0-9]{3}))([.][0-9]*)?|[.][0-9]+)([eE][-+]?[0-9]+)?$') then 'grouped'
        when regexp_matches(cell, '^[-+−]?(([0-9]+|[1-9][0-9]{0,2}(([.][0-9]{2,3})*[.][0-9]{3}|([   ''’][0-9]{2,3})*[   ''’][0-9]{3}))([,][0-9]*)?|[,][0-9]+)([eE][-+]?[0-9]+)?$') then 'comma'
        when regexp_matches(cell, '^([a-zçáä-]{3,}[.]?,? )?([0-9]{4}[-/.][01]?[0-9][-/.][0-3]?[0-9]|[0-3]?[0-9][-/.][0-3]?[0-9][-/.]([0-9]{4}|[0-9]{2})|(19|20)[0-9]{2}[-/][01][0-9]|[01]?[0-9]/(19|20)[0-9]{2}|([0-3]?[0-9](st|nd|rd|th|[.])?([-/., ]+(de |of )?)?)?(jan|ene|gen|feb|fev|fév|mar|mär|apr|abr|avr|may|mai|mag|jun|juin|giu|jul|juil|lug|aug|ago|aoû|sep|set|oct|okt|out|ott|nov|dec|dez|déc|dic)[a-zçéûä]*[.]?([-/., ]+(de |of )?)?([0-9]{4}|[0-9]{2})|(jan|ene|gen|feb|fev|fév|mar|mär|apr|abr|avr|may|mai|mag|jun|juin|giu|jul|juil|lug|aug|ago|aoû|sep|set|oct|okt|out|ott|nov|dec|dez|déc|dic)[a-zçéûä]*[.]?[-/., ]+(de |of )?[0-3]?[0-9](st|nd|rd|th|[.])?[-/., ]+(de |of )?[0-9]{2,4}|[0-9]{4}[-/., ]+(de |of )?(jan|ene|gen|feb|fev|fév|mar|mär|apr|abr|avr|may|mai|mag|jun|juin|giu|jul|juil|lug|aug|ago|aoû|sep|set|oct|okt|out|ott|nov|dec|dez|déc|dic)[a-zçéûä]*[.]?[-/., ]+(de |of )?[0-3]?[0-9](st|nd|rd|th|[.])?|[0-9]{4}年[0-9]{1,2}月[0-9]{1,2}日)([t, ]+(at )?[0-9]{1,2}[:h.][0-9]{2}.{0,24})?$') then 'date'
        when regexp_matches(cell, '^([-+−(]?[   ]*([a-z]{0,3}[$€£¥￥₹₩₽₺₪₫₱₦₴฿]|usd|eur|gbp|chf|jpy|cny|inr|brl|cad|aud|nzd|mxn|sek|nok|dkk|pln|zar|(rs|kr|rp)[.]?)[   ]*[-+−(]?[   ]*[.,]?[0-9]([0-9.,''’   ]*[0-9])?[   ]*[)]?|[-+−(]?[   ]*[.,]?[0-9]([0-9.,''’   ]*[0-9])?[)]?([   ]*([a-z]{0,3}[$€£¥￥₹₩₽₺₪₫₱₦₴฿]|usd|eur|gbp|chf|jpy|cny|inr|brl|cad|aud|nzd|mxn|sek|nok|dkk|pln|zar|(rs|kr|rp)[.]?|[%‰円元]|°[cf]?|[kmµ]?g|[kcmµn]?m[²³]?|[mcd]?l|lbs?|oz|ft|mi|[kmgt]b|[km]wh?|[kmg]?hz|hp|cc|ms|secs?|mins?|h|hrs?|yrs?|(day|week|month|year)s?|mph|km/h|k?cal|px|k|bn|k?v|w|m?ah|[kmh]pa|psi|rpm|ppm|db|dpi|in|sqft|sqm|kph|mpg)|[   ]((sq|cu|fl)[.]? )?[a-zµ°à-öø-žа-я][a-zà-öø-žа-я/²³]*[.]?)[)]?|[(][.,]?[0-9]([0-9.,''’   ]*[0-9])?[)])$') then 'amount'
        when regexp_matches(cell, '[฀-໿က-႟ក-៿぀-ヿ㐀-鿿]{4}') then 'unspaced'
        else 'word' end as shape
    from parsed
)
select
    feature, shape, sum(tally) as tally, count(*) as different, sum(tally * (1 + length(cell) - length(replace(cell, ' ', '')))) as words,
    min(number) as lowest, max(number) as highest, min(cell) as example, min(written) as written
from shaped
group by feature, shape;

-- == Count the rows
create temporary table "nbsql_tmp" as
with nbsql_read_rows as materialized (
    -- A row of the source, with just the model's columns.
    select
        (cast(source."play" as varchar) collate "binary") as nbsql_class,
        (cast(source."outlook" as varchar) collate "binary") as nbsql_value_outlook,
        (cast(source."temperature" as varchar) collate "binary") as nbsql_value_temperature,
        (cast(source."humidity" as varchar) collate "binary") as nbsql_value_humidity,
        (cast(source."windy" as varchar) collate "binary") as nbsql_value_windy
    from (select f0 as "outlook", f1 as "temperature", f2 as "humidity", f3 as "windy", f4 as "play" from read_csv(...)
),
nbsql_classes_counts as (
    -- A label, and how many rows have it.
    select nbsql_class, count(*) as tally, count(*) as n
    from nbsql_read_rows as each_row
    group by nbsql_class
),
nbsql_category_spellings as (
    -- A feature's value in one class, and how many rows have it. This GROUP BY is all of training.
    with observations as (
        select nbsql_class, unnest(['outlook', 'temperature', 'humidity', 'windy']) as feature, unnest([cast(nbsql_value_outlook as varchar), cast(nbsql_value_temperature as varchar), cast(nbsql_value_humidity as varchar), cast(nbsql_value_windy as varchar)]) as value
        from nbsql_read_rows as unpivoted
    )
    select nbsql_class, feature, value, count(*) as tally, count(*) as n
    from observations
    group by nbsql_class, feature, value
),
nbsql_category_counts as (
    -- The same counts, each with its level's key, which " Sunny" and "sunny" share. Missing values have none.
    with keyed as (
        select spellings.*, nullif((replace(replace(lower(nfc_normalize(regexp_replace(regexp_replace(regexp_replace(value, '^[ \t\r\n  　]+|[ \t\r\n  　]+$', '', 'g'), '^[+]([0-9][0-9.]*)$', '\1'), '^(-?[0-9]+)[.]0+$', '\1'))), 'ς', 'σ'), 'ß', 'ss') collate "binary"), '') as own_key from nbsql_category_spellings as spellings
    )
    select
        nbsql_class, feature, own_key as value_key, tally, n,
        case when own_key is not null then nfc_normalize(regexp_replace(value, '^[ \t\r\n  　]+|[ \t\r\n  　]+$', '', 'g')) end as value
    from keyed
    where own_key is not null
),
nbsql_classes_labels as (
    -- A label as it is spelt in the source, and the class that it names. A missing label has no key.
    select distinct nbsql_class, case when (regexp_replace(cast(nbsql_class as varchar), '^[ \t\r\n  　]+|[ \t\r\n  　]+$', '', 'g') collate "binary") not in ('NULL', 'Null', 'null', '\N', 'NaN', 'nan', 'NAN', '<NA>', '#N/A', '#n/a', '#DIV/0!', '#VALUE!', '#REF!', '#NAME?', '#NUM!', '#NULL!', '#SPILL!', '#CALC!', 'NA', 'na', 'N/A', 'n/a', 'N/a', '?') then nullif((replace(replace(lower(nfc_normalize(regexp_replace(regexp_replace(regexp_replace(cast(nbsql_class as varchar), '^[ \t\r\n  　]+|[ \t\r\n  　]+$', '', 'g'), '^[+]([0-9][0-9.]*)$', '\1'), '^(-?[0-9]+)[.]0+$', '\1'))), 'ς', 'σ'), 'ß', 'ss') collate "binary"), '') end as class_key, nfc_normalize(regexp_replace(cast(nbsql_class as varchar), '^[ \t\r\n  　]+|[ \t\r\n  　]+$', '', 'g')) as class
    from nbsql_classes_counts as counts
),
nbsql_result as (
    -- Everything that one pass over the source learns: each kind's counts, in the stored columns.
    with parts as (
        select
            cast('class' as varchar) as kind, cast('play' as varchar) as feature, cast('' as varchar) as parent_1, cast('' as varchar) as parent_2,
            cast('' as varchar) as value_key, cast(null as varchar) as value, cast(null as double) as mean, cast(null as double) as m2,
            cast(tally as bigint) as tally, cast(n as double) as n, nbsql_class
        from nbsql_classes_counts as counts
        union all
        select
            cast('category' as varchar) as kind, cast(feature as varchar) as feature, cast('' as varchar) as parent_1, cast('' as varchar) as parent_2,
            cast(value_key as varchar) as value_key, cast(value as varchar) as value, cast(null as double) as mean, cast(null as double) as m2,
            cast(tally as bigint) as tally, cast(n as double) as n, nbsql_class
        from nbsql_category_counts as counts
    )
    select
        kind, feature, parent_1, parent_2, case when kind = 'class' then class_key else value_key end as value_key,
        case when kind = 'class' then class else value end as value, class_key, tally, n, mean, m2, 0 as fold
    from parts
    left join nbsql_classes_labels as labels on labels.nbsql_class = parts.nbsql_class
    where kind = 'class' or class_key is not null
)
select * from nbsql_result;

-- == Check what was counted
-- What counting found, by class and by feature, and whether the spellings need a closer look.
select
    kind, feature, case when kind in ('class', 'fault') then value_key end as detail, min(value) as value, sum(tally) as tally,
    count(distinct case when kind = 'category' then value_key end) as levels,
    count(distinct value) - count(distinct case when value is not null then value_key end)
        + count(case when kind in ('category', 'class') and regexp_matches(value_key, '[. ！-ﾟ]') then 1 end) as odd
from "nbsql_tmp" as parts
group by 1, 2, 3;

-- == Store the counts
create table "model_counts_1" as
select decode(encode(kind)) as kind, decode(encode(feature)) as feature, decode(encode(parent_1)) as parent_1, decode(encode(parent_2)) as parent_2, decode(encode(value_key)) as value_key, decode(encode(value)) as value, decode(encode(class_key)) as class_key, tally, n, mean, m2 from (
select * from (-- One row of the stored counts: the sum of its parts. Training, updating, forgetting (with negative
-- parts), merging models and leaving a fold out are all this one query.
with parts as (
    select * from "nbsql_tmp" as parts where class_key is not null
),
sums as (
    select
        kind, feature, parent_1, parent_2, value_key, class_key, cast(sum(tally) as bigint) as tally,
        case when sum(n) > 1e-12 * sum(abs(n)) then sum(n) else 0 end as n,
        min(mean) as mean, min(m2) as m2
    from parts
    group by kind, feature, parent_1, parent_2, value_key, class_key
),
-- A level is shown in its commonest spelling.
spellings as (
    select
        feature, value_key, value,
        row_number() over (partition by feature, value_key order by sum(tally) desc, (value collate "binary")) as ordinal
    from parts
    where value is not null
    group by feature, value_key, value
)
select kind, sums.feature, parent_1, parent_2, sums.value_key, coalesce(value, sums.value_key) as value, class_key, tally, n, mean, m2
from sums
left join spellings on spellings.feature = sums.feature and spellings.value_key = sums.value_key and ordinal = 1
where tally <> 0) as counts
) as counts;

-- == Count the model's rows
select sum(tally) from "model_counts_1" as counts where kind = 'class';

-- == Record the model
select 1 from "model_counts_1" as counts
where (value like '+%' and value_key not like '+%')
    or value_key like '%:%+00%'
    or value_key like '%!%' escape '!'
limit 1;

-- == Record the model
create table if not exists "nbsql_models" ("name" text, "format_version" bigint, "revision" bigint, "rows" bigint, "trained_at" timestamp, "spec" text);

-- == Record the model
delete from "nbsql_models" where "name" = 'model';

-- == Record the model
insert into "nbsql_models" values ('model', 1, 1, 14, ...);

-- == Define the view model_counts
create or replace view "model_counts" as
select kind, feature, parent_1, parent_2, value_key, value, class_key, tally, n, mean, m2 from "model_counts_1" as counts;

-- == Define the view model_priors
create or replace view "model_priors" as
with nbsql_classes_priors as (
    -- A class: P(class) = (n + prior_alpha) / (all rows + prior_alpha × classes), unless priors are given.
    with classes as (
        select class_key, min(value) as class, sum(n) as n from "model_counts_1" as counts where kind = 'class' group by class_key
    ),
    numerators as (
        select classes.*, n + 0.0e0 as numerator from classes
    ),
    fractions as (select numerators.*, sum(numerator) over () as denominator from numerators)
    select
        fractions.*, numerator / denominator as probability, case when numerator / denominator > 0 then ln(numerator / denominator) else -cast('infinity' as double) end as log_probability,
        row_number() over (order by (class collate "binary")) as class_number
    from fractions
)
select class, n, probability, log_probability from nbsql_classes_priors as priors;

-- == Define the view model_likelihoods
create or replace view "model_likelihoods" as
with nbsql_classes_priors as (/* as before */),
nbsql_category_likelihoods as (
    -- A feature's level in a class, for every pair: GROUP BY makes no row for a count of 0.
    --     P(level | class) = (n + alpha) / (the class's rows with a value + alpha × levels)
    with counts as (select * from "model_counts_1" as counts where kind = 'category'),
    totals as (select feature, class_key, sum(n) as n from counts group by feature, class_key),
    levels as (
        select feature, value_key, min(value) as value, count(*) over (partition by feature) as levels
        from counts
        group by feature, value_key
    ),
    fractions as (
        select
            levels.*, priors.class_key, priors.class, coalesce(counts.n, 0) as n,
            coalesce(counts.n, 0) + 1.0e0 as numerator,
            coalesce(totals.n, 0) + 1.0e0 * levels.levels as denominator
        from levels
        cross join nbsql_classes_priors as priors
        left join totals on totals.feature = levels.feature and totals.class_key = priors.class_key
        left join counts
            on counts.feature = levels.feature and counts.value_key = levels.value_key and counts.class_key = priors.class_key
    ),
    -- With alpha 0, a class that never had a value gives 0 / 0. Its limit is even over the levels.
    probabilities as (
        select fractions.*, coalesce(numerator / nullif(denominator, 0), 1.0e0 / levels) as probability from fractions
    )
    select probabilities.*, case when probability > 0 then ln(probability) else -cast('infinity' as double) end as log_probability from probabilities
)
select feature, value, class, n, probability, log_probability from nbsql_category_likelihoods as likelihoods;

-- == Define the view model_gaussians
create or replace view "model_gaussians" as
select feature, value as class, n, mean, m2 as variance from "model_counts_1" as counts where kind = 'gaussian';

-- == Fetch the classes
with nbsql_classes_priors as (/* as before */)
select class_number, class_key, class, log_probability, n from nbsql_classes_priors as priors order by class_number;

-- == Fetch the weights, to write them into the scoring
with nbsql_category_matches as (
    -- A key that a new value may have, and the level that it stands for: its own, or a synonym.
    with levels as (
        select feature, value_key, min(value) as value, count(*) over (partition by feature) as levels
        from "model_counts_1" as counts
        where kind = 'category'
        group by feature, value_key
    ),
    answers (yes, no) as (values ('true', 'false'), ('yes', 'no'), ('y', 'n'), ('t', 'f'), ('1', '0')),
    -- One pair of answers matches another. A third level, such as "unknown", may stand beside the two.
    flags as (
        select feature, own.yes as own_yes, own.no as own_no, other.yes as other_yes, other.no as other_no
        from answers as own
        join answers as other on other.yes <> own.yes and (false or 'true' in (own.yes, other.yes))
        join levels on levels <= 3 and value_key in (own.yes, own.no, other.yes, other.no)
        group by feature, own.yes, own.no, other.yes, other.no
        having count(*) = 2 and sum(case when value_key in (own.yes, own.no) then 1 else 0 end) = 2
    ),
    -- A time in UTC ends in +00 or +00:00.
    variants as (
        select levels.*, case when value_key like '%+00' then (value_key || ':00') else substr(value_key, 1, length(value_key) - 3) end as match_key
        from levels
        where true and (value_key like '%:__:__+00' or value_key like '%:__:__+00:00')
    )
    select feature, value_key as match_key, value_key, value, levels from levels
    union all select feature, other_yes, own_yes, null, 2 from flags
    union all select feature, other_no, own_no, null, 2 from flags
    union all
    -- A variant counts only if it is no level itself, and no other level's variant.
    select variants.feature, match_key, min(variants.value_key), null, min(variants.levels)
    from variants left join levels as taken on taken.feature = variants.feature and taken.value_key = match_key
    where taken.feature is null
    group by variants.feature, match_key having count(*) = 1
),
nbsql_classes_priors as (/* as before */),
nbsql_category_likelihoods as (/* as before */),
nbsql_category_weights as (
    -- What a key adds to a class's score: ln P(level | class), times the feature's weight.
    select
        matches.feature, match_key, matches.value as spelling, matches.levels, likelihoods.value, class_key,
        1.0e0 * log_probability as log_likelihood, numerator, denominator
    from nbsql_category_matches as matches
    join nbsql_category_likelihoods as likelihoods
        on likelihoods.feature = matches.feature and likelihoods.value_key = matches.value_key
)
-- The numbers that are written into the wide plan, each for one class.
select
    'weight' as part, feature as feature, cast(match_key as varchar) as item, cast(spelling as varchar) as spelling,
    cast(1 as bigint) as ordinal, cast(0 as bigint) as levels, class_key, cast(log_likelihood as double) as number,
    cast(value as varchar) as shown
from nbsql_category_weights as weights
where levels <= 1000 and levels * 2 <= 4000;

-- == Define the macro model_predict
create macro "model_predict"(nbsql_table) as table
with nbsql_read_rows as not materialized (
    -- A row of the source, with just the model's columns.
    select
        columns(lambda nbsql_name: case when list_contains(['prediction', 'probability', 'p_no', 'p_yes'], lower(nbsql_name)) then cast('nbsql: a result would clash with the column ' || nbsql_name as boolean) else true end),
        source."outlook" as nbsql_value_outlook, source."temperature" as nbsql_value_temperature,
        source."humidity" as nbsql_value_humidity, source."windy" as nbsql_value_windy
    from query(replace(case when regexp_matches(nbsql_table, '[.]csv([.](gz|zst))?$', 'i') then 'select null as nbsql_header from (select columns(lambda nbsql_line: case when list_has_all(string_split(regexp_replace(lower(nbsql_line), ''[" ]'', '''', ''g''), '',''), string_split(regexp_replace(lower(''outlook,temperature,humidity,windy''), ''[" ]'', '''', ''g''), '','')) then true else cast(''nbsql: the first line lacks the model''''s columns, with commas between; check the file, or bring it in with nbsql load, and give the table''''s name: '' || nbsql_line as boolean) end) from read_csv(<nbsql_table>, header = true, all_varchar = true, skip = 0, comment = '''', hive_partitioning = false, delim = chr(1), quote = '''', strict_mode = false)) where false union all by name select * from read_csv(<nbsql_table>, header = true, all_varchar = true, skip = 0, comment = '''', hive_partitioning = false, delim = '','', quote = ''"'', escape = ''"'')' when regexp_matches(nbsql_table, '[.](csv|tsv|txt|json|jsonl|ndjson|xlsx)([.](gz|zst))?$', 'i') then error('nbsql: a macro could misread this file; bring it in with nbsql load, and give the table''s name: ' || nbsql_table) else 'from query_table(<nbsql_table>)' end, '<nbsql_table>', '''' || replace(nbsql_table, '''', '''''') || '''')) as source
),
nbsql_wide_keys as (
    -- The row, and what each of its values is looked up by.
    select
        coalesce(list_position(['overcast', 'rain', 'sunny'], (case when starts_with(typeof(nbsql_value_outlook), 'DECIMAL') then regexp_replace(cast(nbsql_value_outlook as varchar), '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1') else coalesce(case when typeof(nbsql_value_outlook) = 'TIMESTAMP WITH TIME ZONE' then cast(timezone('UTC', try_cast(nbsql_value_outlook as timestamptz)) as varchar) || '+00' end, cast(nbsql_value_outlook as varchar)) end collate "binary")), case when case when starts_with(typeof(nbsql_value_outlook), 'DECIMAL') then regexp_replace(cast(nbsql_value_outlook as varchar), '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1') else coalesce(case when typeof(nbsql_value_outlook) = 'TIMESTAMP WITH TIME ZONE' then cast(timezone('UTC', try_cast(nbsql_value_outlook as timestamptz)) as varchar) || '+00' end, cast(nbsql_value_outlook as varchar)) end is null then null else list_position(['overcast', 'rain', 'sunny'], (nullif((replace(replace(lower(nfc_normalize(regexp_replace(regexp_replace(regexp_replace(case when starts_with(typeof(nbsql_value_outlook), 'DECIMAL') then regexp_replace(cast(nbsql_value_outlook as varchar), '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1') else coalesce(case when typeof(nbsql_value_outlook) = 'TIMESTAMP WITH TIME ZONE' then cast(timezone('UTC', try_cast(nbsql_value_outlook as timestamptz)) as varchar) || '+00' end, cast(nbsql_value_outlook as varchar)) end, '^[ \t\r\n  　]+|[ \t\r\n  　]+$', '', 'g'), '^[+]([0-9][0-9.]*)$', '\1'), '^(-?[0-9]+)[.]0+$', '\1'))), 'ς', 'σ'), 'ß', 'ss') collate "binary"), '') collate "binary")) end) as nbsql_key_outlook,
        coalesce(list_position(['cool', 'hot', 'mild'], (case when starts_with(typeof(nbsql_value_temperature), 'DECIMAL') then regexp_replace(cast(nbsql_value_temperature as varchar), '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1') else coalesce(case when typeof(nbsql_value_temperature) = 'TIMESTAMP WITH TIME ZONE' then cast(timezone('UTC', try_cast(nbsql_value_temperature as timestamptz)) as varchar) || '+00' end, cast(nbsql_value_temperature as varchar)) end collate "binary")), case when case when starts_with(typeof(nbsql_value_temperature), 'DECIMAL') then regexp_replace(cast(nbsql_value_temperature as varchar), '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1') else coalesce(case when typeof(nbsql_value_temperature) = 'TIMESTAMP WITH TIME ZONE' then cast(timezone('UTC', try_cast(nbsql_value_temperature as timestamptz)) as varchar) || '+00' end, cast(nbsql_value_temperature as varchar)) end is null then null else list_position(['cool', 'hot', 'mild'], (nullif((replace(replace(lower(nfc_normalize(regexp_replace(regexp_replace(regexp_replace(case when starts_with(typeof(nbsql_value_temperature), 'DECIMAL') then regexp_replace(cast(nbsql_value_temperature as varchar), '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1') else coalesce(case when typeof(nbsql_value_temperature) = 'TIMESTAMP WITH TIME ZONE' then cast(timezone('UTC', try_cast(nbsql_value_temperature as timestamptz)) as varchar) || '+00' end, cast(nbsql_value_temperature as varchar)) end, '^[ \t\r\n  　]+|[ \t\r\n  　]+$', '', 'g'), '^[+]([0-9][0-9.]*)$', '\1'), '^(-?[0-9]+)[.]0+$', '\1'))), 'ς', 'σ'), 'ß', 'ss') collate "binary"), '') collate "binary")) end) as nbsql_key_temperature,
        coalesce(list_position(['high', 'normal'], (case when starts_with(typeof(nbsql_value_humidity), 'DECIMAL') then regexp_replace(cast(nbsql_value_humidity as varchar), '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1') else coalesce(case when typeof(nbsql_value_humidity) = 'TIMESTAMP WITH TIME ZONE' then cast(timezone('UTC', try_cast(nbsql_value_humidity as timestamptz)) as varchar) || '+00' end, cast(nbsql_value_humidity as varchar)) end collate "binary")), case when case when starts_with(typeof(nbsql_value_humidity), 'DECIMAL') then regexp_replace(cast(nbsql_value_humidity as varchar), '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1') else coalesce(case when typeof(nbsql_value_humidity) = 'TIMESTAMP WITH TIME ZONE' then cast(timezone('UTC', try_cast(nbsql_value_humidity as timestamptz)) as varchar) || '+00' end, cast(nbsql_value_humidity as varchar)) end is null then null else list_position(['high', 'normal'], (nullif((replace(replace(lower(nfc_normalize(regexp_replace(regexp_replace(regexp_replace(case when starts_with(typeof(nbsql_value_humidity), 'DECIMAL') then regexp_replace(cast(nbsql_value_humidity as varchar), '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1') else coalesce(case when typeof(nbsql_value_humidity) = 'TIMESTAMP WITH TIME ZONE' then cast(timezone('UTC', try_cast(nbsql_value_humidity as timestamptz)) as varchar) || '+00' end, cast(nbsql_value_humidity as varchar)) end, '^[ \t\r\n  　]+|[ \t\r\n  　]+$', '', 'g'), '^[+]([0-9][0-9.]*)$', '\1'), '^(-?[0-9]+)[.]0+$', '\1'))), 'ς', 'σ'), 'ß', 'ss') collate "binary"), '') collate "binary")) end) as nbsql_key_humidity,
        coalesce(list_position(['false', 'no', 'true', 'yes'], (case when starts_with(typeof(nbsql_value_windy), 'DECIMAL') then regexp_replace(cast(nbsql_value_windy as varchar), '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1') else coalesce(case when typeof(nbsql_value_windy) = 'TIMESTAMP WITH TIME ZONE' then cast(timezone('UTC', try_cast(nbsql_value_windy as timestamptz)) as varchar) || '+00' end, cast(nbsql_value_windy as varchar)) end collate "binary")), case when case when starts_with(typeof(nbsql_value_windy), 'DECIMAL') then regexp_replace(cast(nbsql_value_windy as varchar), '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1') else coalesce(case when typeof(nbsql_value_windy) = 'TIMESTAMP WITH TIME ZONE' then cast(timezone('UTC', try_cast(nbsql_value_windy as timestamptz)) as varchar) || '+00' end, cast(nbsql_value_windy as varchar)) end is null then null else list_position(['false', 'no', 'true', 'yes'], (nullif((replace(replace(lower(nfc_normalize(regexp_replace(regexp_replace(regexp_replace(case when starts_with(typeof(nbsql_value_windy), 'DECIMAL') then regexp_replace(cast(nbsql_value_windy as varchar), '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1') else coalesce(case when typeof(nbsql_value_windy) = 'TIMESTAMP WITH TIME ZONE' then cast(timezone('UTC', try_cast(nbsql_value_windy as timestamptz)) as varchar) || '+00' end, cast(nbsql_value_windy as varchar)) end, '^[ \t\r\n  　]+|[ \t\r\n  　]+$', '', 'g'), '^[+]([0-9][0-9.]*)$', '\1'), '^(-?[0-9]+)[.]0+$', '\1'))), 'ς', 'σ'), 'ß', 'ss') collate "binary"), '') collate "binary")) end) as nbsql_key_windy,
        each_row.*
    from nbsql_read_rows as each_row
),
nbsql_wide_scores as (
    -- The row, and for each class ln P(class) + Σ ln P(value | class). A missing or unseen value adds 0.
    select
        columns(lambda nbsql_name: not starts_with(nbsql_name, 'nbsql_')),
        (-1.029619417181e0) + (coalesce(cast('[-2.079441541679, -0.980829253011, -0.693147180559]' as double[])[nbsql_key_outlook], 0)
            + coalesce(cast('[-1.386294361119, -0.980829253011, -0.980829253011]' as double[])[nbsql_key_temperature], 0)
            + coalesce(cast('[-0.336472236621, -1.252762968495]' as double[])[nbsql_key_humidity], 0)
            + coalesce(cast('[-0.847297860387, -0.847297860387, -0.559615787935, -0.559615787935]' as double[])[nbsql_key_windy], 0)) as nbsql_score_no,
        (-0.441832752279e0) + (coalesce(cast('[-0.875468737353, -1.098612288668, -1.386294361119]' as double[])[nbsql_key_outlook], 0)
            + coalesce(cast('[-1.098612288668, -1.386294361119, -0.875468737353]' as double[])[nbsql_key_temperature], 0)
            + coalesce(cast('[-1.011600911678, -0.451985123743]' as double[])[nbsql_key_humidity], 0)
            + coalesce(cast('[-0.451985123743, -0.451985123743, -1.011600911678, -1.011600911678]' as double[])[nbsql_key_windy], 0)) as nbsql_score_yes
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
            columns(lambda nbsql_name: not starts_with(nbsql_name, 'nbsql_')),
            exp(nbsql_score_no - nbsql_best) as nbsql_share_no,
            exp(nbsql_score_yes - nbsql_best) as nbsql_share_yes
        from best
    ),
    totals as (
        select (nbsql_share_no + nbsql_share_yes) as nbsql_total, shares.* from shares
    )
    select
        columns(lambda nbsql_name: not starts_with(nbsql_name, 'nbsql_')),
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
        columns(lambda nbsql_name: not starts_with(nbsql_name, 'nbsql_')), nbsql_p_no, nbsql_p_yes, nbsql_highest as nbsql_probability
    from nbsql_wide_posterior as posterior
)
-- What predict gives: the input's columns, then the results under their public names.
select
    columns(lambda nbsql_name: not starts_with(nbsql_name, 'nbsql_')), nbsql_prediction as "prediction",
    nbsql_probability as "probability", nbsql_p_no as "p_no", nbsql_p_yes as "p_yes"
from nbsql_score_scored as scored;

-- == Define the macro model_explain
create macro "model_explain"(nbsql_table) as table
with nbsql_read_rows as materialized (
    -- A row of the source, with just the model's columns.
    select
        row_number() over () as nbsql_row, source."outlook" as nbsql_value_outlook,
        source."temperature" as nbsql_value_temperature, source."humidity" as nbsql_value_humidity,
        source."windy" as nbsql_value_windy
    from query(replace(case when regexp_matches(nbsql_table, '[.]csv([.](gz|zst))?$', 'i') then 'select null as nbsql_header from (select columns(lambda nbsql_line: case when list_has_all(string_split(regexp_replace(lower(nbsql_line), ''[" ]'', '''', ''g''), '',''), string_split(regexp_replace(lower(''outlook,temperature,humidity,windy''), ''[" ]'', '''', ''g''), '','')) then true else cast(''nbsql: the first line lacks the model''''s columns, with commas between; check the file, or bring it in with nbsql load, and give the table''''s name: '' || nbsql_line as boolean) end) from read_csv(<nbsql_table>, header = true, all_varchar = true, skip = 0, comment = '''', hive_partitioning = false, delim = chr(1), quote = '''', strict_mode = false)) where false union all by name select * from read_csv(<nbsql_table>, header = true, all_varchar = true, skip = 0, comment = '''', hive_partitioning = false, delim = '','', quote = ''"'', escape = ''"'')' when regexp_matches(nbsql_table, '[.](csv|tsv|txt|json|jsonl|ndjson|xlsx)([.](gz|zst))?$', 'i') then error('nbsql: a macro could misread this file; bring it in with nbsql load, and give the table''s name: ' || nbsql_table) else 'from query_table(<nbsql_table>)' end, '<nbsql_table>', '''' || replace(nbsql_table, '''', '''''') || '''')) as source
),
nbsql_classes_priors as (/* as before */),
nbsql_category_observations as (
    -- One feature of one new row, and the key of its value.
    with observations as (
        select nbsql_row, unnest(['outlook', 'temperature', 'humidity', 'windy']) as feature, unnest([case when starts_with(typeof(nbsql_value_outlook), 'DECIMAL') then regexp_replace(cast(nbsql_value_outlook as varchar), '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1') else coalesce(case when typeof(nbsql_value_outlook) = 'TIMESTAMP WITH TIME ZONE' then cast(timezone('UTC', try_cast(nbsql_value_outlook as timestamptz)) as varchar) || '+00' end, cast(nbsql_value_outlook as varchar)) end, case when starts_with(typeof(nbsql_value_temperature), 'DECIMAL') then regexp_replace(cast(nbsql_value_temperature as varchar), '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1') else coalesce(case when typeof(nbsql_value_temperature) = 'TIMESTAMP WITH TIME ZONE' then cast(timezone('UTC', try_cast(nbsql_value_temperature as timestamptz)) as varchar) || '+00' end, cast(nbsql_value_temperature as varchar)) end, case when starts_with(typeof(nbsql_value_humidity), 'DECIMAL') then regexp_replace(cast(nbsql_value_humidity as varchar), '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1') else coalesce(case when typeof(nbsql_value_humidity) = 'TIMESTAMP WITH TIME ZONE' then cast(timezone('UTC', try_cast(nbsql_value_humidity as timestamptz)) as varchar) || '+00' end, cast(nbsql_value_humidity as varchar)) end, case when starts_with(typeof(nbsql_value_windy), 'DECIMAL') then regexp_replace(cast(nbsql_value_windy as varchar), '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1') else coalesce(case when typeof(nbsql_value_windy) = 'TIMESTAMP WITH TIME ZONE' then cast(timezone('UTC', try_cast(nbsql_value_windy as timestamptz)) as varchar) || '+00' end, cast(nbsql_value_windy as varchar)) end]) as value
        from nbsql_read_rows as unpivoted
    )
    select nbsql_row, feature, nullif((replace(replace(lower(nfc_normalize(regexp_replace(regexp_replace(regexp_replace(value, '^[ \t\r\n  　]+|[ \t\r\n  　]+$', '', 'g'), '^[+]([0-9][0-9.]*)$', '\1'), '^(-?[0-9]+)[.]0+$', '\1'))), 'ς', 'σ'), 'ß', 'ss') collate "binary"), '') as match_key from observations
),
nbsql_category_matches as (/* as before */),
nbsql_category_likelihoods as (/* as before */),
nbsql_category_weights as (/* as before */),
nbsql_category_evidence as (
    -- What one feature of one row says about one class. This join is all of prediction.
    -- A missing or unseen value joins nothing, and so says nothing.
    select nbsql_row, class_key, weights.feature, weights.value, log_likelihood, numerator, denominator, 1 as times
    from nbsql_category_observations as observations
    join nbsql_category_weights as weights
        on weights.feature = observations.feature and weights.match_key = observations.match_key
),
nbsql_score_evidence as (
    -- One term of one row's score for one class: its prior, or what a feature says.
    select
        nbsql_row, priors.class_key, '(prior)' as feature, cast(null as varchar) as value,
        priors.log_probability as log_likelihood, priors.numerator, priors.denominator, 1.0e0 as times
    from nbsql_read_rows as each_row
    cross join nbsql_classes_priors as priors
    union all
    select * from nbsql_category_evidence as evidence
)
-- What explain gives: the terms that sum to a row's score for a class, the prior first.
select
    nbsql_row as "row", class as class, feature, value,
    log_likelihood
from nbsql_score_evidence as evidence
join (select class_key, class, class_number from nbsql_classes_priors as priors) as classes using (class_key)
order by
    nbsql_row, class_number, case feature when 'outlook' then 1 when 'temperature' then 2 when 'humidity' then 3 when 'windy' then 4 else 0 end, (value collate "binary");

-- == Look for a feature that gives the label away
with nbsql_diagnostics_leakage_category as (
    -- A feature whose levels all but name the class. A level names the class that most of its rows have.
    with classes as (
        select class_key, tally as class_rows, cast(sum(tally) over () as double) as all_rows, max(tally) over () as in_largest
        from "model_counts_1" as counts where kind = 'class'
    ),
    ranked as (
        select feature, class_key, tally, row_number() over (partition by feature, value_key order by tally desc, class_key) as ordinal
        from "model_counts_1" as counts where kind = 'category'
    ),
    named as (
        select feature, class_key, count(*) as levels, sum(tally) as named_rows from ranked where ordinal = 1 group by feature, class_key
    )
    select feature
    from named join classes on classes.class_key = named.class_key
    group by feature, all_rows, in_largest
    having all_rows - sum(named_rows) <= 0.02 * (all_rows - in_largest) and 2 * sum(levels) <= all_rows
        and sum(case when class_rows >= 5 and 2 * named_rows > class_rows then 1 else 0 end) >= 0.9 * (select count(*) from classes where class_rows >= 5)
        and sum((named_rows - levels) * ln(all_rows / class_rows)) > ln(100.0e0 * (select nullif(count(distinct feature), 0) from named))
)
select feature from nbsql_diagnostics_leakage_category as leakage;

-- == Check the database's settings
select current_setting('default_collation'), current_setting('default_order'),
    current_setting('preserve_insertion_order');

-- == Look the model up
select models."name", models."format_version", models."revision", models."rows", models."trained_at", models."spec" from "nbsql_models" as models;

-- == Describe the model
with nbsql_classes_priors as (/* as before */)
select class_key, class, n, probability from nbsql_classes_priors as priors order by class_number;

-- == Describe the model
-- A feature's levels or terms, and the training rows that had a value for it.
select
    feature, count(distinct case when kind <> 'histogram' then nullif(value_key, '') end) as levels,
    coalesce(sum(case when value_key = '' then tally end), sum(case when value_key <> '(missing)' then tally else 0 end)) as present
from "model_counts_1" as counts
where tally > 0
group by feature;

note: this is plain Naive Bayes; --auto or --scorecard is usually more accurate
