-- nbsql for DuckDB 1.4 or later: Naive Bayes in SQL alone. Run this once in a database, and then:
--
--     create table churn as from nbsql_train('customers', 'churned');
--     from nbsql_predict('churn', 'prospects');
--
-- Naive Bayes for categories is these few pages, and the rest is for numbers, text and real data:
--
--     counting        nbsql_classes_counts and nbsql_category_spellings, at the top of nbsql_train
--     probabilities   nbsql_classes_priors and nbsql_category_likelihoods
--     scoring         nbsql_category_evidence in nbsql_score_evidence, and nbsql_score_choice
--
-- It is put together from the files of sql/ by `make standalone`, so edit those.

-- ==== 1. Reading cells

create or replace macro nbsql_fail(message) as case when message is not null then cast(error('nbsql: ' || message) as boolean) end;
create or replace macro nbsql_names(names) as coalesce(try_cast(names as varchar[]), [cast(names as varchar)]);
create or replace macro nbsql_text(cell) as (case when starts_with(typeof(cell), 'DECIMAL') then regexp_replace(case when typeof(cell) similar to 'FLOAT|DOUBLE|DECIMAL.*' then nullif(regexp_replace(cast(cell as varchar), '[.]0+$', ''), 'nan') else cast(cell as varchar) end, '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1') else coalesce(case when typeof(cell) = 'TIMESTAMP WITH TIME ZONE' then cast(timezone('UTC', try_cast(cell as timestamptz)) as varchar) || '+00' end, case when typeof(cell) similar to 'FLOAT|DOUBLE|DECIMAL.*' then nullif(regexp_replace(cast(cell as varchar), '[.]0+$', ''), 'nan') else cast(cell as varchar) end) end collate "binary");
-- What " Sunny" and "sunny" share, and 1 and 1.0.
create or replace macro nbsql_key(cell) as nullif((replace(replace(lower(nfc_normalize(regexp_replace(regexp_replace(regexp_replace(cell, '^[ \t\r\n  　]+|[ \t\r\n  　]+$', '', 'g'), '^[+]([0-9][0-9.]*)$', '\1'), '^(-?[0-9]+)[.]0+$', '\1'))), 'ς', 'σ'), 'ß', 'ss') collate "binary"), '');
create or replace macro nbsql_words(cell) as regexp_extract_all(cell, '[\pL\pM\pN]+');
create or replace macro nbsql_is_missing(cell) as lower(regexp_replace(cell, '^[ \t\r\n  　]+|[ \t\r\n  　]+$', '', 'g')) in ('', 'na', 'n/a', 'nan', '?', '-', '–', '—', 'null', 'none', '<na>', '\n', '#n/a', '#div/0!', '#value!', '#ref!', '#name?', '#num!', '#null!', '#spill!', '#calc!', 'inf', '+inf', '-inf', 'infinity', '+infinity', '-infinity');
create or replace macro nbsql_finite(x) as case when isfinite(x) and abs(x) < 1e+100 then x end;
create or replace macro nbsql_double(cell) as try_cast(cell as double);
create or replace macro nbsql_number(name, cell) as nbsql_finite(coalesce(
    case when typeof(cell) <> 'VARCHAR' then try_cast(cell as double) end,
    case when cell is not null then coalesce(nbsql_double(cell::varchar), case when not nbsql_is_missing(cell::varchar) then nbsql_fail('not a plain number in ' || name || ': ' || cell::varchar)::double end) end
));

-- A table or a view, a Parquet file, or a CSV file with commas.
create or replace macro nbsql_source(source) as table from query(replace(case when regexp_matches(source, '[.]csv([.](gz|zst))?$', 'i') then 'from read_csv(<nbsql_table>, header = true, all_varchar = true, skip = 0, comment = '''', hive_partitioning = false, delim = '','', quote = ''"'', escape = ''"'')' when regexp_matches(source, '[.](csv|tsv|txt|json|jsonl|ndjson|xlsx)([.](gz|zst))?$', 'i') then error('nbsql: a macro could misread this file; bring it in with nbsql load, and give the table''s name: ' || source) else 'from query_table(<nbsql_table>)' end, '<nbsql_table>', '''' || replace(source, '''', '''''') || ''''));

create or replace macro nbsql_types(source) as table
from (select typeof(any_value(columns(*))) as "\0" from (from query_table(source) limit 0)) unpivot (type for name in (columns(*)));

-- A row for each cell of the named columns, beside nbsql's own.
create or replace macro nbsql_cells_as_texts(source, names) as table
from (
    select nbsql_row, nbsql_class, case when list_contains(nbsql_names, alias(columns(* exclude (nbsql_row, nbsql_class, nbsql_names)))) then nbsql_text(columns(* exclude (nbsql_row, nbsql_class, nbsql_names))) end as "\0"
    from query_table(source), (select names as nbsql_names)
) unpivot (nbsql_value for nbsql_name in (columns(* exclude (nbsql_row, nbsql_class))));

create or replace macro nbsql_cells_as_numbers(source, names) as table
from (
    select nbsql_row, nbsql_class, case when list_contains(nbsql_names, alias(columns(* exclude (nbsql_row, nbsql_class, nbsql_names)))) then nbsql_number(alias(columns(* exclude (nbsql_row, nbsql_class, nbsql_names))), columns(* exclude (nbsql_row, nbsql_class, nbsql_names))) end as "\0"
    from query_table(source), (select names as nbsql_names)
) unpivot (nbsql_value for nbsql_name in (columns(* exclude (nbsql_row, nbsql_class))));

create or replace macro nbsql_choose_roles(source, target, ignore, category, number, text) as table
-- A column and its role: as asked, or by about 10,000 rows from all over the table.
with nbsql_table as not materialized (select * from nbsql_source(source)),
nbsql_types as (from nbsql_types('nbsql_table')),
size as (select count(*) as all_rows, cast(floor(count(*) / 10000) + 1 as integer) as stride from nbsql_table),
nbsql_sample as (select * from (select row_number() over () as nbsql_row, null as nbsql_class, * from nbsql_table) as numbered where nbsql_row % (select stride from size) = 0),
spellings as (
    select feature, lower(trim(value)) as cell, count(*) as tally
    from (select nbsql_name as feature, nbsql_value as value from nbsql_cells_as_texts('nbsql_sample', (select list(name) from nbsql_types)))
    group by 1, 2
),
shapes as (
    select
        feature, sum(tally) as filled, count(*) as different, min(x) as lowest, max(x) as highest,
        sum(case when x = floor(x) then tally else 0 end) as whole,
        sum(case when regexp_matches(cell, '^0[0-9]+$') then tally else 0 end) as padded,
        sum(case when x is not null or regexp_matches(cell, '^[-$€£( ]*[0-9][0-9,. ]*[%€)]?$') then tally else 0 end) as numbers,
        sum(case when regexp_matches(cell, '^([a-z]+,? )?([0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{2,4}|[0-9]{4}-[01][0-9]|(19|20)[0-9]{2}[01][0-9][0-3][0-9]|([0-9]{1,2}[-. ]*)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|ene|fev|mär|abr|mai|giu|lug|ago|set|okt|dez|gen|fév|mrz|avr|mag|aoû|out|déc|maa|mei|aou|ott|dic)[a-z.]*[-, ]+[0-9, ]{2,8})([t ,]+[0-9]{1,2}:.*)?$') then tally else 0 end) as dates,
        sum(tally * (1 + length(cell) - length(replace(cell, ' ', '')))) / sum(tally) as words
    from (select spellings.*, nbsql_double(cell) as x from spellings where not nbsql_is_missing(cell)) as parsed
    group by feature
),
asked as (
    select target as name, 'target' as role
    union select unnest(nbsql_names(ignore)), 'ignored'
    union select unnest(nbsql_names(category)), 'category'
    union select unnest(nbsql_names(number)), 'number'
    union select unnest(nbsql_names(text)), 'text'
),
chosen as (
    select feature, type, case
        when role is not null then role || ': as asked'
        when filled is null then 'ignored: empty'
        when dates >= 0.9 * filled then 'ignored: dates'
        when lowest >= 10000 and highest <= 70000 and regexp_matches(lower(regexp_replace(feature, '([a-z])([A-Z])', '\1_\2', 'g')), '(^|_)date(_|$)|ed_(at|on)$') then 'ignored: dates, as a spreadsheet counts them'
        when regexp_matches(lower(regexp_replace(feature, '([a-z])([A-Z])', '\1_\2', 'g')), '(^|[^a-z])(id|uuid|guid|key)$|^id[^a-z]|^index$') then
            case when filled > 1 and different >= 0.9 * filled then 'ignored: a key' else 'category: codes, by its name' end
        when whole = filled and lowest >= 0 and highest <= 1 then 'category: a 0/1 flag'
        -- Chance would repeat some of so many whole numbers in so little room.
        when whole = filled and different = filled and filled >= 20 and lowest >= 0
            and (highest - lowest < filled * filled / 20 and filled >= 100 or highest <= all_rows) then 'ignored: a serial number'
        when (numbers >= 0.9 * filled or different > 12 and numbers >= 0.5 * filled and words < 2) and padded = 0
            and not regexp_matches(lower(regexp_replace(feature, '([a-z])([A-Z])', '\1_\2', 'g')), '(^|[^a-z])(zip|code|sku)$|(zip|post)code$') then 'number: numbers'
        when words >= 2 and different > 0.75 * filled and filled > 1 or words >= 4 and different >= 50 then 'text: free text'
        when filled >= 20 and different > case when filled >= 100 then 0.7 else 0.95 end * filled then 'ignored: a key'
        else 'category: words'
    end as choice
    from (select name as feature, type from nbsql_types) as types
    left join shapes using (feature)
    left join asked on lower(name) = lower(feature)
    cross join size
),
problems as (
    select 'the table has no column ' || coalesce(name, 'null') as problem from asked where coalesce(lower(name), '') not in (select lower(name) from nbsql_types)
    union all select min(name) || ' has two roles' from asked group by lower(name) having count(distinct role) > 1
    union all select 'a column''s name may not start with nbsql_, as ' || name || ' does' from nbsql_types where starts_with(lower(name), 'nbsql_')
)
select distinct feature, split_part(choice, ': ', 1) as role, split_part(choice, ': ', 2) as reason, type
from chosen
where (select nbsql_fail(min(problem)) from problems) is null;

-- ==== 2. Training, which is counting

create or replace macro nbsql_train(source, target, alpha := 1, ignore := [], category := [], number := [], text := []) as table
with nbsql_read_rows as not materialized (
    select coalesce(unpack(nbsql_text(columns(lambda name: lower(name) in (lower(target), 'nbsql_row'))))) as nbsql_class, *
    from (select *, null as nbsql_row from nbsql_source(source))
),
nbsql_classes_counts as (
    -- A label, and how many rows have it.
    select nbsql_class, count(*) as tally, count(*) as n
    from nbsql_read_rows as each_row
    group by nbsql_class
),
nbsql_roles as materialized (select *, feature as name from nbsql_choose_roles(source, target, ignore, category, number, text)),
nbsql_categories as not materialized (
    select nbsql_class, feature, nbsql_value as value
    from nbsql_cells_as_texts('nbsql_read_rows', (select list(name) from nbsql_roles where role = 'category'))
    join nbsql_roles on name = nbsql_name and role = 'category'
),
nbsql_category_spellings as (
    -- A feature's value in one class, and how many rows have it. This GROUP BY is all of training.
    with observations as (select * from nbsql_categories as observations)
    select nbsql_class, feature, value, count(*) as tally, count(*) as n
    from observations
    group by nbsql_class, feature, value
),
nbsql_category_counts as (
    -- As category/counts. The test of tally stops a planner from making a key for each row, ahead of the grouping.
    with keyed as (
        select spellings.*, case when tally > 0 then nbsql_key(value) end as own_key
        from nbsql_category_spellings as spellings
    )
    select
        nbsql_class, feature, own_key as value_key, tally, n,
        case when own_key is not null then nfc_normalize(regexp_replace(value, '^[ \t\r\n  　]+|[ \t\r\n  　]+$', '', 'g')) end as value
    from keyed
    where own_key is not null
),
nbsql_numbers as not materialized (
    select nbsql_class, feature, nbsql_value as value
    from nbsql_cells_as_numbers('nbsql_read_rows', (select list(name) from nbsql_roles where role = 'number'))
    join nbsql_roles on name = nbsql_name and role = 'number'
),
nbsql_first_widths as (
    -- How wide a number's cells are for now. Its first values can show that some are too fine for all the
    -- rows, since they alone would round to over 2,000 ends of cells. That spares counting each value apart.
    with firsts as (
        select feature, value from nbsql_numbers as numbers where nbsql_class is not null
        limit 4000 * (select count(*) from nbsql_roles as roles where role = 'number')
    ),
    few as (
        select feature, bits
        from firsts cross join (select bits, power(2.0e0, bits + 11) + 1 as splitter from generate_series(0, 36, 4) as series (bits)) as series
        group by feature, bits
        having count(distinct value * splitter - (value * splitter - value)) <= 2000
    )
    select feature, cast(greatest(1, power(2.0e0, min(bits) - 3)) as bigint) as nbsql_width from few group by feature
),
nbsql_widths as (
    select numbers.*, coalesce(nbsql_width, 1) as nbsql_width
    from nbsql_numbers as numbers left join nbsql_first_widths as widths using (feature)
),
nbsql_histogram_counts as (
    -- A cell of a number's histogram in one class: its rows, and the moments of their values. A cell
    -- runs from one number of `precision` significant bits up to the next, so cells are the same for
    -- any rows and their counts add up. Its key is its upper end's position among numbers of 42 bits.
    with observations as (select * from nbsql_widths as observations),
    -- Veltkamp's splitting rounds to the nearest such number, exactly and with no logarithm.
    rounded as (select observations.*, value * (nbsql_width * 2048 + 1) - (value * (nbsql_width * 2048 + 1) - value) as nearest from observations),
    sums as (
        select
            nbsql_class, feature, nearest, case when value > nearest then nbsql_width else 0 end as step,
            count(value) as tally,
            count(*) as n,
            sum(1 * (value - nearest)) as offsets,
            sum(1 * (value - nearest) * (value - nearest)) as squares
        from rounded
        group by nbsql_class, feature, nearest, case when value > nearest then nbsql_width else 0 end
    ),
    -- Anything smaller than 1e-300 is in the cell of 0.
    octaves as (
        select sums.*, floor(ln(case when abs(nearest) > 1e-300 then abs(nearest) end) / ln(2.0e0)) as octave
        from sums
        where tally > 0
    )
    select
        nbsql_class, feature, coalesce(cast(sign(nearest) * (1023 + octave + abs(nearest) / power(2.0e0, octave)) * 2199023255552.0e0 as bigint) + step, 0) as value_key, tally, n,
        nearest + offsets / n as mean,
        case when 0.999999999999e0 * squares > offsets / n * offsets then squares - offsets / n * offsets else 0 end as m2
    from octaves
),
nbsql_texts as not materialized (
    select nbsql_class, feature, nbsql_value as value
    from nbsql_cells_as_texts('nbsql_read_rows', (select list(name) from nbsql_roles where role = 'text'))
    join nbsql_roles on name = nbsql_name and role = 'text'
),
nbsql_words_tokens as (
    -- A term of one text, once for each time that it is there: a word, a run of words, or a run of
    -- characters. Words are runs of letters, marks and digits, in any script and in lower case.
    with texts as (
        select nbsql_class, feature, nbsql_words(replace(replace(lower(nfc_normalize(value)), 'ς', 'σ'), 'ß', 'ss')) as content
        from nbsql_texts as each_row
        where value is not null
    ),
    terms as (select nbsql_class, feature, unnest(content) as term from texts)
    select * from terms where term <> ''
),
nbsql_words_terms as (
    select nbsql_class, feature, (term collate "binary") as term, 1.0e0 as times
    from nbsql_words_tokens as tokens
),
nbsql_words_presence as (
    -- The empty term, which marks a row that has a text at all.
    select nbsql_class, feature, '' as term, 1.0e0 as times from nbsql_texts as texts where regexp_replace(value, '^[ \t\r\n  　]+|[ \t\r\n  　]+$', '', 'g') <> ''
),
nbsql_words_counts as (
    -- A term in one class, and how many times it is there. For Bernoulli's model, in how many rows.
    select nbsql_class, feature, term as value_key, count(*) as tally, sum(times * 1) as n
    from (
        select * from nbsql_words_terms as terms
        union all
        select * from nbsql_words_presence as presence
    ) as terms
    group by nbsql_class, feature, term
),
nbsql_classes_labels as (
    -- A label as it is spelt in the source, and the class that it names. A missing label has no key.
    select distinct nbsql_class, case when (regexp_replace(cast(nbsql_class as varchar), '^[ \t\r\n  　]+|[ \t\r\n  　]+$', '', 'g') collate "binary") not in ('NULL', 'Null', 'null', '\N', 'NaN', 'nan', 'NAN', '<NA>', '#N/A', '#n/a', '#DIV/0!', '#VALUE!', '#REF!', '#NAME?', '#NUM!', '#NULL!', '#SPILL!', '#CALC!', 'NA', 'na', 'N/A', 'n/a', 'N/a', '?') then nbsql_key(cast(nbsql_class as varchar)) end as class_key, nfc_normalize(regexp_replace(cast(nbsql_class as varchar), '^[ \t\r\n  　]+|[ \t\r\n  　]+$', '', 'g')) as class
    from nbsql_classes_counts as counts
),
nbsql_count_parts as (
    -- Everything that one pass over the source learns: each kind's counts, in the stored columns.
    with parts as (
        select
            cast('class' as varchar) as kind, cast((select feature from nbsql_roles where role = 'target') as varchar) as feature, cast('' as varchar) as parent_1, cast('' as varchar) as parent_2,
            cast('' as varchar) as value_key, cast(null as varchar) as value, cast(null as double) as mean, cast(null as double) as m2,
            cast(tally as bigint) as tally, cast(n as double) as n, nbsql_class
        from nbsql_classes_counts as counts
        union all
        select
            cast('category' as varchar) as kind, cast(feature as varchar) as feature, cast('' as varchar) as parent_1, cast('' as varchar) as parent_2,
            cast(value_key as varchar) as value_key, cast(value as varchar) as value, cast(null as double) as mean, cast(null as double) as m2,
            cast(tally as bigint) as tally, cast(n as double) as n, nbsql_class
        from nbsql_category_counts as counts
        union all
        select
            cast('histogram' as varchar) as kind, cast(feature as varchar) as feature, cast('' as varchar) as parent_1, cast('' as varchar) as parent_2,
            cast(value_key as varchar) as value_key, cast(null as varchar) as value, cast(mean as double) as mean, cast(m2 as double) as m2,
            cast(tally as bigint) as tally, cast(n as double) as n, nbsql_class
        from nbsql_histogram_counts as counts
        union all
        select
            cast('words' as varchar) as kind, cast(feature as varchar) as feature, cast('' as varchar) as parent_1, cast('' as varchar) as parent_2,
            cast(value_key as varchar) as value_key, cast(null as varchar) as value, cast(null as double) as mean, cast(null as double) as m2,
            cast(tally as bigint) as tally, cast(n as double) as n, nbsql_class
        from nbsql_words_counts as counts
    )
    select
        kind, feature, parent_1, parent_2, case when kind = 'class' then class_key else value_key end as value_key,
        case when kind = 'class' then class else value end as value, class_key, tally, n, mean, m2, 0 as fold
    from parts
    left join nbsql_classes_labels as labels on labels.nbsql_class = parts.nbsql_class
    where kind = 'class' or class_key is not null
),
nbsql_histogram_crowded as (
    -- A number with more than `most` cells, and how far apart two neighbours are that have to become
    -- one. Neighbours share a cell once it is wider than the highest bit in which their keys differ.
    with cells as (
        select distinct feature, cast(value_key as bigint) - 1 + 4503599627370496 as cell
        from nbsql_count_parts as parts
        where kind = 'histogram' and class_key is not null
    ),
    neighbours as (select feature, cell, lag(cell) over (partition by feature order by cell) as previous from cells),
    ranked as (
        select
            feature,
            (cell | previous) - (cell & previous) as differing_bits,
            row_number() over (partition by feature order by (cell | previous) - (cell & previous) desc) as ordinal
        from neighbours
        where previous is not null
    )
    select feature, differing_bits from ranked where ordinal = 1000
),
nbsql_final_widths as (
    -- The narrowest cells that leave a number at most 1,000.
    select roles.feature, greatest(coalesce(min(nbsql_width), 1), coalesce(min(power(2.0e0, bits)), 1)) as width
    from nbsql_roles as roles
    left join nbsql_first_widths as firsts using (feature)
    left join nbsql_histogram_crowded as crowded using (feature)
    left join generate_series(0, 40) as series (bits) on power(2.0e0, bits) > least(differing_bits, 549755813888)
        and differing_bits is not null
    where role = 'number'
    group by roles.feature
),
nbsql_histogram_coarsened as (
    -- A part of the counts, where a number's cell has the key of the final one around it.
    select
        kind, feature, parent_1, parent_2, value, class_key, tally, n, mean, m2,
        case when kind = 'histogram' then cast(cast(ceil(cast(value_key as double) / width) * width as bigint) as text) else value_key end as value_key
    from nbsql_count_parts as parts left join nbsql_final_widths as widths using (feature)
),
nbsql_count_merge as (
    -- One row of the stored counts: the sum of its parts. Training, updating, forgetting (with negative
    -- parts), merging models and leaving a fold out are all this one query.
    with parts as (select * from nbsql_histogram_coarsened as parts where class_key is not null),
    --     mean = Σ n × mean / Σ n
    --     m2   = Σ (m2 + n × (part's mean − mean)²), the sum of squared deviations
    -- Offsets from one of the parts' own means are small, so no digits are lost near a large mean.
    anchors as (
        select feature, value_key, class_key, min(mean) as anchor
        from parts
        where mean is not null
        group by feature, value_key, class_key
    ),
    centres as (
        select feature, value_key, class_key, min(anchor) + sum(n * (mean - anchor)) / nullif(sum(n), 0) as centre
        from parts
        join anchors using (feature, value_key, class_key)
        where mean is not null
        group by feature, value_key, class_key
    ),
    sums as (
        select
            kind, feature, parent_1, parent_2, value_key, class_key, cast(sum(tally) as bigint) as tally,
            case when sum(n) > 1e-12 * sum(abs(n)) then sum(n) else 0 end as n,
            min(centre) as mean, sum(m2 + n * (mean - centre) * (mean - centre)) as m2
        from parts
        left join centres using (feature, value_key, class_key)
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
    where tally <> 0
),
nbsql_result as (
    -- The model: the counts, its settings and its columns' roles. Or else what is wrong.
    with classes as (select count(*) as classes, sum(tally) as labelled from nbsql_count_merge as counts where kind = 'class'),
    problems as (
        select 'alpha must be 0 or more' as problem where not coalesce(cast(alpha as double) between 0 and 1e40, false)
        union all select 'no column is left to learn from; name one in category, number or text' from nbsql_roles as roles having count(case when role in ('category', 'number', 'text') then 1 end) = 0
        union all select 'the target has ' || classes || ' classes in ' || coalesce(labelled, 0) || ' rows; choose another'
        from classes where classes not between 2 and 5000 or labelled >= 20 and classes > 0.9 * labelled
        union all select 'the label ' || value || ' may mean that there is none; make it null, or spell it out'
        from nbsql_count_parts as parts where kind = 'class' and value in ('NA', 'na', 'N/A', 'n/a', 'N/a', '?')
    ),
    model as (
        select * from nbsql_count_merge as counts
        union all select 'setting', 'alpha', '', '', '', '', null, 0, cast(alpha as double), null, null
        union all select 'column', feature, type, '', role, reason, null, 0, width, null, null
        from nbsql_roles as roles left join nbsql_final_widths as widths using (feature)
    )
    select * from model where (select nbsql_fail(min(problem)) from problems) is null
)
select * from nbsql_result;

-- ==== 3. From counts to probabilities

create or replace macro nbsql_counts(model) as table
-- The model: its counts, and a row for each setting and for each column's role.
with nbsql_model as not materialized (
    -- Any other table gets these columns too, so that the error can say what is wrong with it.
    select '' as kind, '' as feature, '' as value_key, '' as value, '' as class_key, 0 as tally, 0 as n, 0 as mean, 0 as m2 where false
    union all by name from query_table(model)
)
select * from (
    from nbsql_model union all by name
    select nbsql_fail(case when count(*) = 0 then model || ' was not made by nbsql_train' end)::varchar as kind from nbsql_model where kind = 'setting'
)
where kind is not null;

create or replace macro nbsql_classes_priors(model) as table
with nbsql_counts as (select * from nbsql_counts(model)),
nbsql_result as (
    -- A class: P(class) = (n + prior_alpha) / (all rows + prior_alpha × classes), unless priors are given.
    with classes as (select class_key, min(value) as class, sum(n) as n from nbsql_counts as counts where kind = 'class' group by class_key),
    numerators as (select classes.*, n + 0.0e0 as numerator from classes),
    fractions as (select numerators.*, sum(numerator) over () as denominator from numerators)
    select
        fractions.*, numerator / denominator as probability, case when numerator / denominator > 0 then ln(numerator / denominator) else -cast('infinity' as double) end as log_probability,
        row_number() over (order by (class collate "binary")) as class_number
    from fractions
)
select * from nbsql_result;

create or replace macro nbsql_category_likelihoods(model) as table
with nbsql_counts as (select * from nbsql_counts(model)),
nbsql_classes_priors as (select * from nbsql_classes_priors(model)),
nbsql_result as (
    -- A feature's level in a class, for every pair: GROUP BY makes no row for a count of 0.
    --     P(level | class) = (n + alpha) / (the class's rows with a value + alpha × levels)
    with counts as (select * from nbsql_counts as counts where kind = 'category'),
    totals as (select feature, class_key, sum(n) as n from counts group by feature, class_key),
    levels as (
        select feature, value_key, min(value) as value, count(*) over (partition by feature) as levels
        from counts
        group by feature, value_key
    ),
    fractions as (
        select
            levels.*, priors.class_key, priors.class, coalesce(counts.n, 0) as n,
            coalesce(counts.n, 0) + (select n from nbsql_counts where kind = 'setting' and feature = 'alpha') as numerator,
            coalesce(totals.n, 0) + (select n from nbsql_counts where kind = 'setting' and feature = 'alpha') * levels.levels as denominator
        from levels
        cross join nbsql_classes_priors as priors
        left join totals on totals.feature = levels.feature and totals.class_key = priors.class_key
        left join counts
            on counts.feature = levels.feature and counts.value_key = levels.value_key and counts.class_key = priors.class_key
    ),
    -- With alpha 0, a class that never had a value gives 0 / 0. Its limit is even over the levels.
    probabilities as (select fractions.*, coalesce(numerator / nullif(denominator, 0), 1.0e0 / levels) as probability from fractions)
    select probabilities.*, case when probability > 0 then ln(probability) else -cast('infinity' as double) end as log_probability from probabilities
)
select * from nbsql_result;

create or replace macro nbsql_category_weights(model) as table
with nbsql_counts as (select * from nbsql_counts(model)),
nbsql_category_matches as (
    -- A key that a new value may have, and the level that it stands for: its own, or a synonym.
    with levels as (
        select feature, value_key, min(value) as value, count(*) over (partition by feature) as levels
        from nbsql_counts as counts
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
nbsql_category_likelihoods as (select * from nbsql_category_likelihoods(model))
-- What a key adds to a class's score: ln P(level | class), times the feature's weight.
select
    matches.feature, match_key, matches.value as spelling, matches.levels, likelihoods.value, class_key,
    1 * log_probability as log_likelihood, numerator, denominator
from nbsql_category_matches as matches
join nbsql_category_likelihoods as likelihoods
    on likelihoods.feature = matches.feature and likelihoods.value_key = matches.value_key;

create or replace macro nbsql_words_likelihoods(model) as table
with nbsql_counts as (select * from nbsql_counts(model)),
nbsql_words_vocabulary as (
    -- A term that a feature knows: one seen at least min_count times, or a count column.
    select feature, value_key, sum(n) as n, count(*) over (partition by feature) as terms
    from nbsql_counts as counts
    where kind = 'words' and value_key <> ''
    group by feature, value_key
),
nbsql_classes_priors as (select * from nbsql_classes_priors(model)),
nbsql_result as (
    -- A term in a class, for every pair.
    --     multinomial   (n + alpha) / (the class's terms + alpha × vocabulary)
    --     bernoulli     (rows with the term + alpha) / (the class's rows with a text + 2 × alpha)
    --     complement    as multinomial, over all the other classes
    with counts as (select * from nbsql_counts as counts where kind = 'words'),
    totals as (
        select counts.feature, class_key, sum(counts.n) as n
        from counts
        join nbsql_words_vocabulary as vocabulary
            on vocabulary.feature = counts.feature and vocabulary.value_key = counts.value_key
        group by counts.feature, class_key
    ),
    features as (select feature, sum(n) as n from totals group by feature),
    pairs as (
        select
            vocabulary.feature,
            vocabulary.value_key,
            vocabulary.terms,
            priors.class_key,
            priors.class,
            coalesce(counts.n, 0) as n,
            coalesce(totals.n, 0) as class_total,
            vocabulary.n as term_total,
            features.n as feature_total
        from nbsql_words_vocabulary as vocabulary
        join features on features.feature = vocabulary.feature
        cross join nbsql_classes_priors as priors
        left join totals on totals.feature = vocabulary.feature and totals.class_key = priors.class_key
        left join counts
            on counts.feature = vocabulary.feature
            and counts.value_key = vocabulary.value_key
            and counts.class_key = priors.class_key
    ),
    fractions as (
        select
            feature, value_key, value_key as value, terms, class_key, class, n,
            n + (select n from nbsql_counts where kind = 'setting' and feature = 'alpha') as numerator,
            class_total + (select n from nbsql_counts where kind = 'setting' and feature = 'alpha') * terms as denominator
        from pairs
    ),
    probabilities as (
        select fractions.*, coalesce(numerator / nullif(denominator, 0), 1.0e0 / terms) as probability
        from fractions
    )
    select probabilities.*, case when probability > 0 then ln(probability) else -cast('infinity' as double) end as log_probability from probabilities
)
select * from nbsql_result;

-- ==== 4. The same for numbers, which get Gaussians where those fit, and else bins

create or replace macro nbsql_histogram_judged(model) as table
with nbsql_counts as (select * from nbsql_counts(model)),
nbsql_histogram_cells as (
    -- A cell of a number in one class. Weights that average less than 1 still stand for as many rows,
    -- so `scale` brings them up to that.
    select
        feature,
        class_key,
        cast(value_key as bigint) as cell,
        tally,
        n,
        mean,
        m2,
        greatest(1.0e0, sum(tally) over (partition by feature) / sum(n) over (partition by feature)) as scale
    from nbsql_counts as counts
    where kind = 'histogram'
),
nbsql_histogram_outliers as (
    -- A cell of a number in one class, and whether it is an outlier: further from the middle half of
    -- every class than five times the widest of those halves. That is 7.4 deviations of a Gaussian.
    with ranked as (
        select
            cells.*,
            sum(n) over (partition by feature, class_key order by cell) / sum(n) over (partition by feature, class_key) as up_to
        from nbsql_histogram_cells as cells
    ),
    quartiles as (
        select
            ranked.*,
            min(case when up_to > 0.250000001e0 then mean end) over (partition by feature, class_key) as lower_quartile,
            min(case when up_to > 0.749999999e0 then mean end) over (partition by feature, class_key) as upper_quartile
        from ranked
    ),
    fenced as (
        select
            quartiles.*,
            min(lower_quartile) over (partition by feature) as low,
            max(upper_quartile) over (partition by feature) as high,
            5.001e0 * max(upper_quartile - lower_quartile) over (partition by feature) as reach
        from quartiles
    )
    select
        feature, class_key, cell, tally, n, mean, m2, scale,
        case when mean between low - reach and high + reach or false then 0 else 1 end as outlier
    from fenced
),
nbsql_histogram_centred as (
    -- A cell, and beside it the moments of its class, outliers aside: those of the cells, combined as in
    -- count/merge. Cells are added in order, so that an export has the same last digits each time.
    with anchored as (
        select
            cells.*,
            case when outlier = 0 then n end as usual_n,
            min(case when outlier = 0 then mean end) over (partition by feature, class_key order by cell rows between unbounded preceding and unbounded following) as anchor
        from nbsql_histogram_outliers as cells
    ),
    centred as (
        select
            anchored.*,
            sum(usual_n) over (partition by feature, class_key order by cell rows between unbounded preceding and unbounded following) as class_n,
            anchor + sum(usual_n * (mean - anchor)) over (partition by feature, class_key order by cell rows between unbounded preceding and unbounded following) / sum(usual_n) over (partition by feature, class_key order by cell rows between unbounded preceding and unbounded following) as centre
        from anchored
    )
    select
        centred.*,
        class_n * scale as class_rows,
        sum(case when outlier = 0 then m2 + n * (mean - centre) * (mean - centre) end) over (partition by feature, class_key order by cell rows between unbounded preceding and unbounded following) as class_m2
    from centred
),
nbsql_histogram_fit as (
    -- A cell, and how far its class's values are from their Gaussian there. The distance is Kolmogorov's:
    -- by how much the share of rows below a value differs from the Gaussian's, which is
    -- 1 / (1 + exp(−1.702 z)) to within 0.01. Outliers have none.
    with compared as (
        select
            cells.*,
            n / class_n as share,
            sum(usual_n) over (partition by feature, class_key order by cell) / class_n as up_to,
            -- One row is no sign of a constant: its class takes the whole column's variance.
            case
                when outlier = 1 or class_rows <= 1.5e0 then null
                when class_m2 > 0 then sqrt(class_m2 / class_n)
                else 0
            end as deviation
        from nbsql_histogram_centred as cells
    )
    select
        compared.*,
        share / 2 + abs(up_to - share / 2 - case
            when mean - centre >= 20 * deviation then 1
            when mean - centre <= -20 * deviation then 0
            else 1 / (1 + exp((-1.702e0) * (mean - centre) / deviation))
        end) as distance
    from compared
),
nbsql_result as (
    -- A cell, and what its number gets. It keeps no Gaussians if some class is all but constant, or is
    -- further from its Gaussian than both 0.05 and chance allow. If it has only outliers, they get bins
    -- and the rest keeps its Gaussians.
    with worst as (
        select
            feature, class_key, cell, tally, n, mean, scale, outlier, class_n, class_rows, centre, class_m2,
            max(outlier) over (partition by feature) as has_outliers,
            min(deviation) over (partition by feature) as least_deviation,
            max(case when outlier = 0 then mean end) over (partition by feature) as highest,
            min(case when outlier = 0 then mean end) over (partition by feature) as lowest,
            max(case when distance > 0.05e0 then distance * sqrt(class_rows) else 0 end) over (partition by feature) as misfit
        from nbsql_histogram_fit as cells
    )
    select
        worst.*,
        -- Chance passes 1.63 less than once in a hundred.
        case
            when false then 1
            when least_deviation <= 0.0001e0 * (highest - lowest) or misfit > 1.63e0 then 0
            else 1
        end as keeps_gaussian
    from worst
)
select * from nbsql_result;

create or replace macro nbsql_gaussian_likelihoods(model) as table
with nbsql_counts as (select * from nbsql_counts(model)),
nbsql_histogram_judged as (select * from nbsql_histogram_judged(model)),
nbsql_gaussian_moments as (
    -- The moments in one class of a number that gets Gaussians, and whether they tell its spread. In
    -- the textbook model even a single row does.
    select
        feature, class_key, sum(tally) as tally, min(class_n) as n, min(centre) as mean, min(class_m2) as m2,
        case when min(class_rows) > 1.5e0 or false then 1 else 0 end as has_spread
    from nbsql_histogram_judged as cells
    where keeps_gaussian = 1 and outlier = 0
    group by feature, class_key
),
nbsql_gaussian_columns as (
    -- A number's mean and variance over all classes, and the part of that variance within classes.
    with counts as (
        select feature, n, mean, m2, min(mean) over (partition by feature) as anchor
        from nbsql_gaussian_moments as moments
    ),
    centres as (
        select feature, min(anchor) + sum(n * (mean - anchor)) / sum(n) as centre
        from counts
        group by feature
    )
    select
        counts.feature,
        min(centre) as mean,
        sum(m2 + n * (mean - centre) * (mean - centre)) / sum(n) as variance,
        sum(m2) / sum(n) as variance_within
    from counts
    join centres on centres.feature = counts.feature
    group by counts.feature
),
nbsql_classes_priors as (select * from nbsql_classes_priors(model)),
nbsql_result as (
    -- A number's Gaussian in a class. A class with too few values takes the whole column's.
    --     variance = m2 / (n − ddof) + var_smoothing × the column's variance
    -- A Gaussian needs some width, so where that is 0 it is 1e-9 of the column's variance. It stays 0
    -- only for a constant column, which gives no evidence. A variance so small that dividing by it
    -- could overflow counts as 0.
    with counts as materialized (select * from nbsql_gaussian_moments as moments),
    gaussians as (
        select
            pooled.feature,
            priors.class_key,
            priors.class,
            coalesce(counts.n, 0) as n,
            coalesce(counts.mean, pooled.mean) as mean,
            case
                when has_spread = 1 and counts.n > 0 then counts.m2 / (counts.n - 0)
                else pooled.variance
            end + 1e-09 * pooled.variance as variance,
            pooled.variance as column_variance
        from nbsql_gaussian_columns as pooled
        cross join nbsql_classes_priors as priors
        left join counts on counts.feature = pooled.feature and counts.class_key = priors.class_key
    )
    select
        feature,
        class_key,
        class,
        n,
        mean,
        case
            when column_variance < 1e-280 then 0
            when variance > 1e-290 then variance
            else 1e-09 * column_variance
        end as variance
    from gaussians
)
select * from nbsql_result;

create or replace macro nbsql_histogram_likelihoods(model) as table
with nbsql_counts as (select * from nbsql_counts(model)),
nbsql_histogram_judged as (select * from nbsql_histogram_judged(model)),
nbsql_histogram_edges as (
    -- A cell of a binned number in one class, and whether the class is sharply parted from the others
    -- just below or above it: where its share of rows so far is most behind theirs, or most ahead.
    with shares as (
        select
            feature, class_key, cell, tally, n, mean, scale, outlier, keeps_gaussian,
            sum(n) over (partition by feature) as total,
            sum(n) over (partition by feature order by cell) as up_to,
            sum(n) over (partition by feature, cell) as in_cell,
            sum(n) over (partition by feature, class_key) as class_total,
            sum(n) over (partition by feature, class_key order by cell) as class_up_to
        from nbsql_histogram_judged as cells
        where keeps_gaussian = 0 or has_outliers = 1
    ),
    -- The gaps are in standard errors, as in the test of Kolmogorov and Smirnov. Rounding keeps a tie
    -- a tie, whatever order an engine adds weights in.
    gaps as (
        select
            shares.*,
            round(1000000.0e0 * ((up_to - in_cell) / total - (class_up_to - n) / class_total) * per_error) as behind,
            round(1000000.0e0 * (class_up_to / class_total - up_to / total) * per_error) as ahead
        from (
            select shares.*, case when class_total < 0.999999999999e0 * total then sqrt(scale * class_total / (1 - class_total / total)) else 0 end as per_error
            from shares
        ) as shares
    )
    select
        feature, class_key, cell, tally, n, mean, scale, outlier, keeps_gaussian, total, class_total,
        round(sum(n / class_total) over (partition by feature)) as classes,
        case when behind > 1200000.0e0 and row_number() over (partition by feature, class_key order by behind desc, cell) = 1 then behind end as gap_below,
        case when ahead > 1200000.0e0 and row_number() over (partition by feature, class_key order by ahead desc, cell) = 1 then ahead end as gap_above
    from gaps
),
nbsql_histogram_cuts as (
    -- A cell of a binned number, the cut just below it if a bin starts there, and its bin. There are
    --     2 × (rows / classes)^⅓ bins, from 4 to 64,
    -- with equal shares of the rows, and up to as many more cuts at the classes' sharpest edges. Half of
    -- a cell's share is that in an average class, so that a rare class gets bins too. A number that
    -- keeps its Gaussians is cut only to part them from its outliers.
    with cells as (
        select
            feature,
            cell,
            min(keeps_gaussian) as keeps_gaussian,
            min(keeps_gaussian) * (1 - min(outlier)) as is_gaussian,
            min(mean) as lowest,
            max(mean) as highest,
            sum(n / total + n / class_total / classes) / 2 as share,
            floor(2 * power(min(total * scale / classes), 0.3333333333333333e0) + 0.5e0) as wanted,
            max(gap_below) as gap_below,
            max(gap_above) as gap_above
        from nbsql_histogram_edges as edges
        group by feature, cell
    ),
    placed as (
        select
            feature,
            cell,
            keeps_gaussian,
            is_gaussian,
            lowest,
            lag(highest) over (partition by feature order by cell) as previous,
            case when wanted < 4 then 4 when wanted > 64 then 64 else wanted end as bins,
            count(*) over (partition by feature) as cells,
            sum(share) over (partition by feature order by cell) - share / 2 as middle,
            greatest(coalesce(gap_below, 0), coalesce(lag(gap_above) over (partition by feature order by cell), 0)) as gap
        from cells
    ),
    chosen as (
        select
            placed.*,
            case
                when previous is null or previous >= lowest then 0
                when keeps_gaussian = 1 then abs(is_gaussian - lag(is_gaussian) over (partition by feature order by cell))
                when cells <= bins then 1
                when floor(bins * middle + 1e-09) > lag(floor(bins * middle + 1e-09)) over (partition by feature order by cell) then 1
                when gap > 0 and row_number() over (partition by feature order by gap desc, cell) <= bins then 1
                else 0
            end as starts
        from placed
    ),
    -- A cut is a round number near the middle between its two cells.
    stepped as (
        select
            chosen.*,
            sum(starts) over (partition by feature order by cell) + 1 as bin,
            floor(log10(case when starts = 1 then 0.61e0 * (lowest - previous) end)) as digits
        from chosen
    ),
    rounded as (select stepped.*, floor((previous + lowest) / 2 / power(10.0e0, digits) + 0.501e0) as steps from stepped)
    select
        feature,
        cell,
        bin,
        is_gaussian,
        case when digits < 0 then steps / power(10.0e0, -digits) else steps * power(10.0e0, digits) end as cut
    from rounded
),
nbsql_histogram_bins as (
    -- A bin of a number: the values above `low`, up to `high`.
    with bins as (
        select
            feature,
            bin,
            min(cell) as first_cell,
            max(cell) as last_cell,
            max(is_gaussian) as is_gaussian,
            max(cut) as low,
            lead(max(cut)) over (partition by feature order by bin) as high
        from nbsql_histogram_cuts as cuts
        group by feature, bin
    ),
    spelt as (select bins.*, case when isfinite(low) and abs(low) < 1000000000000000.0e0 and low = round(low) then cast(cast(low as bigint) as varchar) when isfinite(low) and abs(low) < 1e+100 then regexp_replace(cast(low as varchar), '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1') end as low_text, case when isfinite(high) and abs(high) < 1000000000000000.0e0 and high = round(high) then cast(cast(high as bigint) as varchar) when isfinite(high) and abs(high) < 1e+100 then regexp_replace(cast(high as varchar), '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1') end as high_text from bins)
    select
        feature,
        bin,
        first_cell,
        last_cell,
        is_gaussian,
        coalesce(low, (-1e+100)) as low,
        coalesce(high, 1e+100) as high,
        coalesce('(' || low_text || ', ' || high_text || ']', '<= ' || high_text, '> ' || low_text, '(present)') as value
    from spelt
),
nbsql_classes_priors as (select * from nbsql_classes_priors(model)),
nbsql_histogram_binned as (
    -- A bin of a number in one class, and its rows.
    select edges.feature, bin, class_key, sum(tally) as tally, sum(n) as n
    from nbsql_histogram_edges as edges
    join nbsql_histogram_bins as bins on bins.feature = edges.feature and cell between first_cell and last_cell
    group by edges.feature, bin, class_key
),
nbsql_result as (
    -- A bin of a number in a class, for every pair. It is smoothed as a level is, with alpha in rows.
    --     P(bin | class) = (n + alpha) / (the class's rows with a value + alpha × bins)
    with pairs as (
        select bins.*, priors.class_key, priors.class, coalesce(binned.n, 0) as n, coalesce(binned.tally, 0) as tally
        from nbsql_histogram_bins as bins
        cross join nbsql_classes_priors as priors
        left join nbsql_histogram_binned as binned
            on binned.feature = bins.feature and binned.bin = bins.bin and binned.class_key = priors.class_key
    ),
    smoothed as (
        select
            pairs.*,
            n + (select n from nbsql_counts where kind = 'setting' and feature = 'alpha') / greatest(1.0e0, sum(tally) over (partition by feature) / sum(n) over (partition by feature)) as numerator
        from pairs
    ),
    fractions as (
        select
            smoothed.*,
            sum(numerator) over (partition by feature, class_key) as denominator,
            count(*) over (partition by feature, class_key) as bins
        from smoothed
    ),
    -- With alpha 0, a class that never had a value gives 0 / 0. Its limit is even over the bins.
    probabilities as (
        select fractions.*, coalesce(numerator / nullif(denominator, 0), 1.0e0 / bins) as probability
        from fractions
    )
    select probabilities.*, case when probability > 0 then ln(probability) else -cast('infinity' as double) end as log_probability from probabilities
)
select * from nbsql_result;

-- ==== 5. Scoring, which is a join and a sum

create or replace macro nbsql_score_evidence(model, source) as table
with nbsql_read_rows as not materialized (select * from query_table(source)),
nbsql_classes_priors as (select * from nbsql_classes_priors(model)),
nbsql_counts as (select * from nbsql_counts(model)),
nbsql_roles as materialized (
    -- The model's columns, as these rows spell them.
    select feature, value_key as role, name
    from nbsql_counts left join nbsql_types(source) on lower(name) = lower(feature)
    where kind = 'column' and value_key in ('category', 'number', 'text')
        and case when name is null then nbsql_fail('the rows have no column ' || feature) else true end
),
nbsql_categories as not materialized (
    select nbsql_row, feature, nbsql_value as value
    from nbsql_cells_as_texts('nbsql_read_rows', (select list(name) from nbsql_roles where role = 'category'))
    join nbsql_roles on name = nbsql_name and role = 'category'
),
nbsql_category_observations as (
    -- One feature of one new row, and the key of its value. A spelling that training had needs no normalising.
    select nbsql_row, feature, case when value_key is null then nbsql_key(value) else value_key end as match_key
    from nbsql_categories as observations
    left join (select distinct feature, value, value_key from nbsql_counts as counts where kind = 'category') as known using (feature, value)
),
nbsql_category_weights as (select * from nbsql_category_weights(model)),
nbsql_category_evidence as (
    -- What one feature of one row says about one class. This join is all of prediction.
    -- A missing or unseen value joins nothing, and so says nothing.
    select nbsql_row, class_key, weights.feature, weights.value, log_likelihood, numerator, denominator, 1 as times
    from nbsql_category_observations as observations
    join nbsql_category_weights as weights
        on weights.feature = observations.feature and weights.match_key = observations.match_key
),
nbsql_numbers as not materialized (
    select nbsql_row, feature, nbsql_value as value
    from nbsql_cells_as_numbers('nbsql_read_rows', (select list(name) from nbsql_roles where role = 'number'))
    join nbsql_roles on name = nbsql_name and role = 'number'
),
nbsql_histogram_likelihoods as (select * from nbsql_histogram_likelihoods(model)),
nbsql_histogram_weights as (
    -- What a bin adds to a class's score: ln P(bin | class), times the feature's weight.
    select
        feature, bin, low, high, is_gaussian, value, class_key,
        1 * log_probability as log_likelihood, numerator, denominator
    from nbsql_histogram_likelihoods as likelihoods
),
nbsql_histogram_observations as (
    -- One number of one row, its bin if the number has bins, and whether Gaussians apply to it.
    with observations as (select * from nbsql_numbers as observations),
    bins as (select distinct feature, bin, low, high, is_gaussian from nbsql_histogram_weights as weights)
    select observations.*, bin, coalesce(is_gaussian, 1) as is_gaussian
    from observations
    left join bins on bins.feature = observations.feature and value > low and value <= high
),
nbsql_gaussian_likelihoods as (select * from nbsql_gaussian_likelihoods(model)),
nbsql_gaussian_weights as (
    -- A Gaussian in the form that is cheapest to score, times the feature's weight.
    --     ln density(x) = log_norm − steepness × (x − mean)²
    select
        feature,
        class_key,
        mean,
        1 * -ln(2 * pi() * variance) / 2 as log_norm,
        1 / (2 * variance) as steepness
    from nbsql_gaussian_likelihoods as gaussians
    where variance > 0
),
nbsql_gaussian_evidence as (
    -- What one number of one row says about one class: the logarithm of its density there.
    with observations as (select * from nbsql_histogram_observations as observations where is_gaussian = 1)
    select
        nbsql_row, class_key, weights.feature, case when isfinite(value) and abs(value) < 1000000000000000.0e0 and value = round(value) then cast(cast(value as bigint) as varchar) when isfinite(value) and abs(value) < 1e+100 then regexp_replace(cast(value as varchar), '^([-+]?[0-9]+[.][0-9]*[1-9])0+$', '\1') end as value,
        log_norm - steepness * (value - mean) * (value - mean) as log_likelihood,
        cast(null as double) as numerator, cast(null as double) as denominator, 1 as times
    from observations
    join nbsql_gaussian_weights as weights on weights.feature = observations.feature
    where value is not null
),
nbsql_histogram_evidence as (
    -- What one number of one row says about one class: by its Gaussians, by its bin, or by both.
    select * from nbsql_gaussian_evidence as evidence

    union all

    select nbsql_row, class_key, weights.feature, weights.value, log_likelihood, numerator, denominator, 1 as times
    from nbsql_histogram_observations as observations
    join nbsql_histogram_weights as weights on weights.feature = observations.feature and weights.bin = observations.bin
),
nbsql_texts as not materialized (
    select nbsql_row, feature, nbsql_value as value
    from nbsql_cells_as_texts('nbsql_read_rows', (select list(name) from nbsql_roles where role = 'text'))
    join nbsql_roles on name = nbsql_name and role = 'text'
),
nbsql_words_tokens as (
    -- A term of one text, once for each time that it is there: a word, a run of words, or a run of
    -- characters. Words are runs of letters, marks and digits, in any script and in lower case.
    with texts as (
        select nbsql_row, feature, nbsql_words(replace(replace(lower(nfc_normalize(value)), 'ς', 'σ'), 'ß', 'ss')) as content
        from nbsql_texts as each_row
        where value is not null
    ),
    terms as (select nbsql_row, feature, unnest(content) as term from texts)
    select * from terms where term <> ''
),
nbsql_words_terms as (
    select nbsql_row, feature, (term collate "binary") as term, 1.0e0 as times
    from nbsql_words_tokens as tokens
),
nbsql_words_observations as (
    -- A term that a new row has. Bernoulli's model and a scorecard also have the empty term, for those that it lacks.
    select * from nbsql_words_terms as terms where times > 0
),
nbsql_words_likelihoods as (select * from nbsql_words_likelihoods(model)),
nbsql_words_weights as (
    -- What each time that a term is there adds to a class's score, times the feature's weight.
    --     multinomial   ln p
    --     complement    −ln p: a term that the other classes seldom use speaks for this one
    --     bernoulli     ln p − ln(1 − p), and the empty term adds Σ ln(1 − p) as if all were absent,
    --                   so that absent terms count without being joined
    select
        feature,
        value_key as term,
        class_key,
        1 * log_probability as log_likelihood,
        numerator,
        denominator
    from nbsql_words_likelihoods as likelihoods
),
nbsql_words_evidence as (
    -- What one term of one row says about one class. An unknown term joins nothing.
    with observations as (
        select nbsql_row, feature, term, sum(times) as times
        from nbsql_words_observations as observations
        group by nbsql_row, feature, term
    )
    select
        nbsql_row, class_key, weights.feature,
        case when weights.term = '' then '(were every word absent)' else weights.term end as value,
        times * log_likelihood as log_likelihood, numerator, denominator, times
    from observations
    join nbsql_words_weights as weights
        on weights.feature = observations.feature and weights.term = observations.term
)
-- One term of one row's score for one class: its prior, or what a feature says.
select
    nbsql_row, priors.class_key, '(prior)' as feature, cast(null as varchar) as value,
    priors.log_probability as log_likelihood, priors.numerator, priors.denominator, 1.0e0 as times
from nbsql_read_rows as each_row
cross join nbsql_classes_priors as priors
union all
select * from nbsql_category_evidence as evidence
union all
select * from nbsql_histogram_evidence as evidence
union all
select * from nbsql_words_evidence as evidence;

create or replace macro nbsql_score_choice(model, source) as table
with nbsql_score_evidence as (select * from nbsql_score_evidence(model, source)),
nbsql_score_scores as (
    -- Naive Bayes itself. A row's score for a class is ln P(class) + Σ ln P(value | class).
    select
        nbsql_row,
        class_key,
        sum(log_likelihood) as score,
        max(case when feature <> '(prior)' and log_likelihood <> 0 then 1 else 0 end) as has_evidence
    from nbsql_score_evidence as evidence
    group by nbsql_row, class_key
),
nbsql_classes_priors as (select * from nbsql_classes_priors(model)),
nbsql_score_posterior as (
    -- P(class | row) = exp(score) / Σ exp(score). Taking off the best score first keeps exp in range.
    -- A row that every class rules out gets the priors.
    with scores as (
        select scores.*, class, class_number, priors.probability as prior, max(score) over (partition by nbsql_row) as best
        from nbsql_score_scores as scores
        join nbsql_classes_priors as priors on priors.class_key = scores.class_key
    ),
    shares as (
        select scores.*, case when best < (-1e+290) then prior else exp(score - best) end as share
        from scores
    )
    select
        nbsql_row, class_key, class, class_number, score, has_evidence,
        case when best < (-1e+290) then 1 else 0 end as impossible,
        share / sum(share) over (partition by nbsql_row) as probability
    from shares
),
nbsql_score_utility as (
    -- What it is worth to predict a class for a row, by the decision rule.
    select
        posterior.*,
        probability as utility
    from nbsql_score_posterior as posterior
),
nbsql_result as (
    -- Whether a class is the row's prediction: the one of highest utility, and of several the first.
    -- A class's utility is its probability, unless the model has a threshold or costs.
    with contenders as (
        select
            utilities.*,
            case when utility >= max(utility) over (partition by nbsql_row) - 1e-11 then class_number end as contender
        from nbsql_score_utility as utilities
    )
    select contenders.*, case when class_number = min(contender) over (partition by nbsql_row) then 1 else 0 end as chosen
    from contenders
)
select * from nbsql_result;

-- ==== 6. What to call

create or replace macro nbsql_priors(model) as table
with nbsql_classes_priors as (select * from nbsql_classes_priors(model))
select class, n, probability, log_probability from nbsql_classes_priors as priors;

create or replace macro nbsql_likelihoods(model) as table
with nbsql_category_likelihoods as (select * from nbsql_category_likelihoods(model)),
nbsql_histogram_likelihoods as (select * from nbsql_histogram_likelihoods(model)),
nbsql_words_likelihoods as (select * from nbsql_words_likelihoods(model))
select feature, value, class, n, probability, log_probability from nbsql_category_likelihoods as likelihoods
union all
select feature, value, class, n, probability, log_probability from nbsql_histogram_likelihoods as likelihoods
union all
select feature, value, class, n, probability, log_probability from nbsql_words_likelihoods as likelihoods;

create or replace macro nbsql_gaussians(model) as table
with nbsql_gaussian_likelihoods as (select * from nbsql_gaussian_likelihoods(model))
select feature, class, n, mean, variance from nbsql_gaussian_likelihoods as gaussians;

create or replace macro nbsql_columns(model) as table
select feature, value_key as role, value as reason from nbsql_counts(model) where kind = 'column';

create or replace macro nbsql_results(model, source) as table
with nbsql_category_weights as (select * from nbsql_category_weights(model)),
nbsql_words_likelihoods as (select * from nbsql_words_likelihoods(model)),
nbsql_words_weights as (
    -- What each time that a term is there adds to a class's score, times the feature's weight.
    --     multinomial   ln p
    --     complement    −ln p: a term that the other classes seldom use speaks for this one
    --     bernoulli     ln p − ln(1 − p), and the empty term adds Σ ln(1 − p) as if all were absent,
    --                   so that absent terms count without being joined
    select
        feature,
        value_key as term,
        class_key,
        1 * log_probability as log_likelihood,
        numerator,
        denominator
    from nbsql_words_likelihoods as likelihoods
),
nbsql_histogram_likelihoods as (select * from nbsql_histogram_likelihoods(model)),
nbsql_histogram_weights as (
    -- What a bin adds to a class's score: ln P(bin | class), times the feature's weight.
    select
        feature, bin, low, high, is_gaussian, value, class_key,
        1 * log_probability as log_likelihood, numerator, denominator
    from nbsql_histogram_likelihoods as likelihoods
),
nbsql_gaussian_likelihoods as (select * from nbsql_gaussian_likelihoods(model)),
nbsql_gaussian_weights as (
    -- A Gaussian in the form that is cheapest to score, times the feature's weight.
    --     ln density(x) = log_norm − steepness × (x − mean)²
    select
        feature,
        class_key,
        mean,
        1 * -ln(2 * pi() * variance) / 2 as log_norm,
        1 / (2 * variance) as steepness
    from nbsql_gaussian_likelihoods as gaussians
    where variance > 0
),
nbsql_classes_priors as (select * from nbsql_classes_priors(model)),
nbsql_lookups as (
    -- The weights as arrays, by entry and class. An entry is a level, a word or a number's bin, and adds
    --     constant − steepness × (x − mean)²
    with weights as (
        select feature, match_key as item, cast(null as double) as low, cast(null as double) as high, class_key, log_likelihood as constant, 0.0e0 as steepness, 0.0e0 as mean
        from nbsql_category_weights as weights
        union all
        select feature, term, null, null, class_key, log_likelihood, 0, 0 from nbsql_words_weights as weights
        union all
        select
            coalesce(bins.feature, bells.feature), '', coalesce(low, (-1e+100)), coalesce(high, 1e+100), coalesce(bins.class_key, bells.class_key),
            coalesce(log_likelihood, 0) + coalesce(log_norm, 0), coalesce(steepness, 0), coalesce(mean, 0)
        from nbsql_histogram_weights as bins
        full join nbsql_gaussian_weights as bells on bells.feature = bins.feature and bells.class_key = bins.class_key and is_gaussian = 1
    )
    select
        feature, item, low, high, cast(row_number() over (order by feature, item, high desc) as integer) as entry,
        array_agg(constant order by class_number) as constants,
        array_agg(steepness order by class_number) as steepnesses,
        array_agg(weights.mean order by class_number) as means
    from weights join nbsql_classes_priors as priors using (class_key)
    group by feature, item, low, high
),
nbsql_read_rows as not materialized (select * from query_table(source)),
nbsql_counts as (select * from nbsql_counts(model)),
nbsql_roles as materialized (
    -- The model's columns, as these rows spell them.
    select feature, value_key as role, name
    from nbsql_counts left join nbsql_types(source) on lower(name) = lower(feature)
    where kind = 'column' and value_key in ('category', 'number', 'text')
        and case when name is null then nbsql_fail('the rows have no column ' || feature) else true end
),
nbsql_categories as not materialized (
    select nbsql_row, feature, nbsql_value as value
    from nbsql_cells_as_texts('nbsql_read_rows', (select list(name) from nbsql_roles where role = 'category'))
    join nbsql_roles on name = nbsql_name and role = 'category'
),
nbsql_category_observations as (
    -- One feature of one new row, and the key of its value. A spelling that training had needs no normalising.
    select nbsql_row, feature, case when value_key is null then nbsql_key(value) else value_key end as match_key
    from nbsql_categories as observations
    left join (select distinct feature, value, value_key from nbsql_counts as counts where kind = 'category') as known using (feature, value)
),
nbsql_texts as not materialized (
    select nbsql_row, feature, nbsql_value as value
    from nbsql_cells_as_texts('nbsql_read_rows', (select list(name) from nbsql_roles where role = 'text'))
    join nbsql_roles on name = nbsql_name and role = 'text'
),
nbsql_words_tokens as (
    -- A term of one text, once for each time that it is there: a word, a run of words, or a run of
    -- characters. Words are runs of letters, marks and digits, in any script and in lower case.
    with texts as (
        select nbsql_row, feature, nbsql_words(replace(replace(lower(nfc_normalize(value)), 'ς', 'σ'), 'ß', 'ss')) as content
        from nbsql_texts as each_row
        where value is not null
    ),
    terms as (select nbsql_row, feature, unnest(content) as term from texts)
    select * from terms where term <> ''
),
nbsql_words_terms as (
    select nbsql_row, feature, (term collate "binary") as term, 1.0e0 as times
    from nbsql_words_tokens as tokens
),
nbsql_numbers as not materialized (
    select nbsql_row, feature, nbsql_value as value
    from nbsql_cells_as_numbers('nbsql_read_rows', (select list(name) from nbsql_roles where role = 'number'))
    join nbsql_roles on name = nbsql_name and role = 'number'
),
nbsql_result as (
    -- The sum and the posterior of part 5, with four classes to a row of the join and not one.
    with fours as (
        select
            feature, item, low, high, k,
            constants[k + 1] as a1, steepnesses[k + 1] as b1, means[k + 1] as m1,
            constants[k + 2] as a2, steepnesses[k + 2] as b2, means[k + 2] as m2,
            constants[k + 3] as a3, steepnesses[k + 3] as b3, means[k + 3] as m3,
            constants[k + 4] as a4, steepnesses[k + 4] as b4, means[k + 4] as m4
        from nbsql_lookups cross join (select class_number - 1 as k from nbsql_classes_priors where class_number % 4 = 1)
    ),
    terms as (
        select nbsql_row, k, a1, a2, a3, a4
        from (
            select nbsql_row, feature, match_key as item from nbsql_category_observations
            union all select nbsql_row, feature, term from nbsql_words_terms
        ) join fours using (feature, item)
        union all
        select nbsql_row, k, a1 - b1 * (value - m1) * (value - m1), a2 - b2 * (value - m2) * (value - m2), a3 - b3 * (value - m3) * (value - m3), a4 - b4 * (value - m4) * (value - m4)
        from nbsql_numbers as numbers join fours on fours.feature = numbers.feature and value > low and value <= high
    ),
    sums as (
        select nbsql_row, flatten(list_transform(list_sort(list((k, sums))), lambda four: four[2])) as sums
        from (select nbsql_row, k, [sum(a1), sum(a2), sum(a3), sum(a4)] as sums from terms group by nbsql_row, k)
        group by nbsql_row
    ),
    scores as (
        select * exclude (sums), list_transform(nbsql_priors, lambda prior, c: prior + coalesce(sums[c], 0)) as nbsql_scores
        from (select nbsql_row from nbsql_read_rows) left join sums using (nbsql_row)
        cross join (select list(class order by class_number) as nbsql_classes, list(log_probability order by class_number) as nbsql_priors from nbsql_classes_priors)
    ),
    shares as (
        select *, list_transform(nbsql_scores, lambda score, c: exp(case when best < (-1e+290) then nbsql_priors[c] else score - best end)) as shares
        from (select *, list_max(nbsql_scores) as best from scores)
    )
    select
        nbsql_row,
        nbsql_classes[list_position(list_transform(shares, lambda share: share >= highest - 1e-11), true)] as prediction,
        highest / total as probability,
        map(nbsql_classes, list_transform(shares, lambda share: share / total)) as probabilities
    from (select *, list_max(shares) as highest, list_sum(shares) as total from shares)
)
select * from nbsql_result;

create or replace macro nbsql_predict(model, source) as table
with nbsql_numbered as materialized (select row_number() over () as nbsql_row, null as nbsql_class, columns(lambda nbsql_name: case when list_contains(['prediction', 'probability', 'probabilities'], lower(nbsql_name)) then cast('nbsql: a result would clash with the column ' || nbsql_name as boolean) else true end) from nbsql_source(source))
select * exclude (nbsql_row, nbsql_class) from nbsql_numbered join nbsql_results(model, 'nbsql_numbered') using (nbsql_row) order by nbsql_row;

create or replace macro nbsql_terms(model, source) as table
with nbsql_score_evidence as (select * from nbsql_score_evidence(model, source)),
nbsql_classes_priors as (select * from nbsql_classes_priors(model))
select nbsql_row as "row", class, feature, value, log_likelihood
from nbsql_score_evidence as evidence join nbsql_classes_priors as priors using (class_key)
order by nbsql_row, class_number, feature <> '(prior)', feature, value;

create or replace macro nbsql_explain(model, source) as table
with nbsql_numbered as materialized (select row_number() over () as nbsql_row, null as nbsql_class, * from nbsql_source(source))
from nbsql_terms(model, 'nbsql_numbered');

create or replace macro nbsql_figures(model, source) as table
with nbsql_read_rows as not materialized (select * from query_table(source)),
nbsql_counts as (select * from nbsql_counts(model)),
nbsql_roles as materialized (
    -- The model's columns, as these rows spell them.
    select feature, value_key as role, name
    from nbsql_counts left join nbsql_types(source) on lower(name) = lower(feature)
    where kind = 'column' and value_key in ('target')
        and case when name is null then nbsql_fail('the rows have no column ' || feature) else true end
),
nbsql_truths as (
    select nbsql_row, feature, nbsql_value as value
    from nbsql_cells_as_texts('nbsql_read_rows', (select list(name) from nbsql_roles where role = 'target'))
    join nbsql_roles on name = nbsql_name and role = 'target'
),
nbsql_classes_matches as (select value_key as match_key, value_key from nbsql_counts as counts where kind = 'class'),
nbsql_classes_priors as (select * from nbsql_classes_priors(model)),
nbsql_evaluate_labels as (
    -- A label as it is spelt in the rows, and the number of its class. Labels that the model never saw
    -- are numbered after its own. A missing label has no number.
    with spellings as (
        select value as nbsql_class, count(*) as tally
        from nbsql_truths as source
        group by value
    ),
    keyed as (
        select spellings.*, case when (regexp_replace(cast(nbsql_class as varchar), '^[ \t\r\n  　]+|[ \t\r\n  　]+$', '', 'g') collate "binary") not in ('NULL', 'Null', 'null', '\N', 'NaN', 'nan', 'NAN', '<NA>', '#N/A', '#n/a', '#DIV/0!', '#VALUE!', '#REF!', '#NAME?', '#NUM!', '#NULL!', '#SPILL!', '#CALC!', 'NA', 'na', 'N/A', 'n/a', 'N/a', '?') then nbsql_key(cast(nbsql_class as varchar)) end as label_key, nfc_normalize(regexp_replace(cast(nbsql_class as varchar), '^[ \t\r\n  　]+|[ \t\r\n  　]+$', '', 'g')) as label
        from spellings
    ),
    matched as (
        select keyed.*, class_number
        from keyed
        left join nbsql_classes_matches as matches on matches.match_key = label_key
        left join nbsql_classes_priors as priors on priors.class_key = matches.value_key
    )
    select
        nbsql_class,
        label,
        tally,
        case
            when label_key is null then null
            when class_number is not null then class_number
            else 5000 + dense_rank() over (
                partition by case when label_key is null then 0 else class_number end order by label_key
            )
        end as truth
    from matched
),
nbsql_score_choice as (select * from nbsql_score_choice(model, source)),
nbsql_labelled as (
    -- A labelled row's probability of one class, with classes as numbers.
    select nbsql_row, truth, class_number, probability, chosen
    from nbsql_score_choice as choice
    join nbsql_truths as truths using (nbsql_row)
    join nbsql_evaluate_labels as labels on nbsql_class = truths.value
    where truth is not null and (
        select nbsql_fail(case when coalesce(min(truth), 5001) > 5000 then 'no label is a class of the model; these are such as ' || coalesce(min(label), 'null') end) from nbsql_evaluate_labels as labels
    ) is null
),
nbsql_evaluate_outcomes as (
    -- A labelled row, with the probability of its true class, and its prediction.
    select
        truth,
        max(chosen * class_number) as chosen,
        max(chosen * class_number) as likeliest,
        max(probability) as p_top,
        max(case when class_number = truth then probability else 0 end) as p_truth
    from nbsql_labelled as labelled
    group by nbsql_row, truth
),
nbsql_evaluate_confusion as (
    -- The rows of one true class that got one prediction (null if undecided), and their losses.
    --     log loss      = −ln P(true class)
    --     squared error = Σ (P(class) − [class is true])²
    select
        truth,
        chosen,
        count(*) as tally,
        cast(count(*) as double) as n,
        sum(-ln(case when p_truth > 2.220446049250313e-16 then p_truth else 2.220446049250313e-16 end)) as log_loss,
        sum(
            0
            - p_truth * p_truth + (1 - p_truth) * (1 - p_truth)
        ) as squared_error,
        sum(p_top) as expected_right,
        sum(case when likeliest = truth then 1 else 0 end) as found_right
    from nbsql_evaluate_outcomes as outcomes
    group by truth, chosen
),
nbsql_evaluate_classes as (
    -- A class's figures, over the rows that were decided.
    --     precision = right / predicted     recall = right / support     F1 = 2 × right / (predicted + support)
    with sides as (
        select truth as class, case when chosen = truth then n else 0 end as hits, n as support, 0 as predicted
        from nbsql_evaluate_confusion as confusion
        where chosen is not null

        union all

        select chosen, 0, 0, n from nbsql_evaluate_confusion as confusion where chosen is not null
    )
    select
        class,
        sum(hits) / nullif(sum(predicted), 0) as class_precision,
        sum(hits) / nullif(sum(support), 0) as recall,
        2 * sum(hits) / sum(predicted + support) as f1,
        sum(support) as support
    from sides
    group by class
),
nbsql_ranked as (
    -- The probabilities that ROC AUC is of. Of two classes, those of the one that says yes, or else of the rarer.
    select truth, 0 as likeliest, class_number as feature, probability as value
    from nbsql_labelled as labelled
    where class_number in (
        select class_number from (
            select class_number, count(*) over () as classes, row_number() over (order by class_key not in ('+1', '1', 'pos', 'positive', 't', 'true', 'y', 'yes'), n, class_number desc) as place
            from nbsql_classes_priors as priors
        ) as priors
        where classes > 2 or place = 1
    )
),
nbsql_evaluate_histogram as (
    -- The rows that share a bin of one class's probability: how many they are, how many are of that class
    -- (hits), and how many the model expects to be. Class 0 stands for each row's likeliest class.
    -- A bin is 1/steps of log-odds wide: so narrow, by default, that it only joins ties that rounding parted.
    -- Each segment, if the rows have any, numbers its classes after the one before.
    with probabilities as (select * from nbsql_ranked as observations)
    select
        feature as class,
        min(value) as lowest,
        max(value) as highest,
        cast(count(*) as double) as n,
        sum(case when truth = case when feature = 0 then likeliest else feature end then 1.0e0 else 0 end) as hits,
        sum(value) as expected
    from probabilities
    group by feature, floor((ln((value + 1e-300) / (1 - value + 1e-300)) + 5e-10) * 1000000000.0e0)
),
nbsql_evaluate_curve as (
    -- A bin of the histogram as a cut-off: the rows and hits at or above it, and in all.
    select
        histogram.*,
        sum(n) over downwards as n_above,
        sum(hits) over downwards as hits_above,
        all_n,
        all_hits
    from nbsql_evaluate_histogram as histogram
    join (
        select class, sum(n) as all_n, sum(hits) as all_hits
        from nbsql_evaluate_histogram as histogram
        group by class
    ) as totals on totals.class = histogram.class
    window downwards as (partition by histogram.class order by lowest desc rows unbounded preceding)
),
nbsql_evaluate_ranking as (
    -- How well a class's probability ranks its own rows above the rest.
    --     ROC AUC           = the share of (hit, miss) pairs with the hit on top, a tie counting half
    --     average precision = the mean, over the hits, of the precision at their cut-off
    -- Where unequal probabilities share a bin, a hit's cut-off is on average halfway down it.
    select
        class,
        sum((n - hits) * (hits_above - hits / 2)) / nullif(all_hits * (all_n - all_hits), 0) as roc_auc,
        sum(hits * case
            when highest <= lowest * 1.00000001e0 then hits_above / n_above
            else (hits_above - (hits - 1) / 2) / (n_above - (n - 1) / 2)
        end) / nullif(all_hits, 0) as average_precision
    from nbsql_evaluate_curve as curve
    where class <> 0
    group by class, all_n, all_hits
),
nbsql_evaluate_summary as (
    -- The figures for all the rows. Those of predictions are over the decided rows, and those of
    -- probabilities over every row. With two classes the Brier score is halved, which makes it one class's.
    with overall as (
        select
            sum(n) as n,
            sum(case when chosen is not null then n else 0 end) as decided,
            sum(case when chosen = truth then n else 0 end) as hits,
            sum(log_loss) / sum(n) as log_loss,
            sum(squared_error) / sum(n) as brier_score,
            sum(expected_right) / sum(n) as expected_accuracy,
            sum(found_right) / sum(n) as found_accuracy
        from nbsql_evaluate_confusion as confusion
    ),
    -- The baseline gives every row each label's share of these rows.
    by_label as (
        select sum(n * ln(all_n / n) / all_n) as baseline_log_loss
        from (
            select sum(n) as n, sum(sum(n)) over () as all_n
            from nbsql_evaluate_confusion as confusion
            group by truth
        ) as labels
    ),
    by_class as (select max(support) as majority, avg(f1) as macro_f1 from nbsql_evaluate_classes as classes),
    by_rank as (
        select avg(roc_auc) as roc_auc, avg(average_precision) as average_precision
        from nbsql_evaluate_ranking as ranking
    )
    select
        n,
        decided / n as coverage,
        hits / nullif(decided, 0) as accuracy,
        majority / nullif(decided, 0) as baseline_accuracy,
        macro_f1,
        log_loss,
        baseline_log_loss,
        brier_score,
        roc_auc,
        average_precision,
        expected_accuracy,
        found_accuracy
    from overall
    cross join by_label
    cross join by_class
    cross join by_rank
)
select cast(n as bigint) as "rows", accuracy, baseline_accuracy, log_loss, roc_auc, macro_f1 from nbsql_evaluate_summary as summary;

create or replace macro nbsql_evaluate(model, source) as table
with nbsql_numbered as materialized (select row_number() over () as nbsql_row, null as nbsql_class, * from nbsql_source(source))
from nbsql_figures(model, 'nbsql_numbered');
