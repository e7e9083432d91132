-- == Check the database's settings
select current_setting('default_collation'), current_setting('default_order'),
    current_setting('preserve_insertion_order');

-- == Look the model up
select models."name", models."format_version", models."revision", models."rows", models."trained_at", models."spec" from "nbsql_models" as models;

-- == Fetch the classes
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
select class_number, class_key, class, log_probability, n from nbsql_classes_priors as priors order by class_number;

-- == Read the rows once
create temporary table "nbsql_tmp" as
select source."outlook", source."temperature", source."humidity", source."windy", source."play" from (select f0 as "outlook", f1 as "temperature", f2 as "humidity", f3 as "windy", f4 as "play" from read_csv(...)

-- == Compare the rows with those of training
with nbsql_read_rows as not materialized (
    -- A row of the source, with just the model's columns.
    select
        0 as nbsql_row, (cast(source."outlook" as varchar) collate "binary") as nbsql_value_outlook,
        (cast(source."temperature" as varchar) collate "binary") as nbsql_value_temperature,
        (cast(source."humidity" as varchar) collate "binary") as nbsql_value_humidity,
        (cast(source."windy" as varchar) collate "binary") as nbsql_value_windy
    from "nbsql_tmp" as source
),
nbsql_category_spellings as (
    -- A feature's value in one class, and how many rows have it. This GROUP BY is all of training.
    with observations as (
        select nbsql_row, unnest(['outlook', 'temperature', 'humidity', 'windy']) as feature, unnest([cast(nbsql_value_outlook as varchar), cast(nbsql_value_temperature as varchar), cast(nbsql_value_humidity as varchar), cast(nbsql_value_windy as varchar)]) as value
        from nbsql_read_rows as unpivoted
    )
    select nbsql_row, feature, value, count(*) as tally, count(*) as n
    from observations
    group by nbsql_row, feature, value
),
nbsql_category_counts as (
    -- The same counts, each with its level's key, which " Sunny" and "sunny" share. Missing values have none.
    with keyed as (
        select spellings.*, nullif((replace(replace(lower(nfc_normalize(regexp_replace(regexp_replace(regexp_replace(value, '^[ \t\r\n  　]+|[ \t\r\n  　]+$', '', 'g'), '^[+]([0-9][0-9.]*)$', '\1'), '^(-?[0-9]+)[.]0+$', '\1'))), 'ς', 'σ'), 'ß', 'ss') collate "binary"), '') as own_key from nbsql_category_spellings as spellings
    )
    select
        nbsql_row, feature, own_key as value_key, tally, n,
        case when own_key is not null then nfc_normalize(regexp_replace(value, '^[ \t\r\n  　]+|[ \t\r\n  　]+$', '', 'g')) end as value
    from keyed
    where own_key is not null
),
nbsql_category_matches as (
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
nbsql_diagnostics_drift_category as (
    -- How many new rows have a value for a feature, and how many of those training never saw.
    select
        counts.feature,
        sum(case when counts.value is not null then tally else 0 end) as present,
        sum(case when counts.value is not null then tally else 0 end) as observed,
        sum(case when counts.value is not null and match_key is null then tally else 0 end) as unseen,
        min(case when match_key is null then counts.value end) as example
    from nbsql_category_counts as counts
    left join nbsql_category_matches as matches
        on matches.feature = counts.feature and matches.match_key = counts.value_key
    group by counts.feature
)
-- How new rows differ from those of training, by feature, with the faults in their numbers.
select 'rows' as remark, cast(null as varchar) as feature, count(*) as present, 0 as observed, 0 as unseen, cast(null as varchar) as example
from nbsql_read_rows as each_row
union all
select 'seen', feature, present, observed, unseen, example from nbsql_diagnostics_drift_category as drift;

-- == Compare the rows with those of training
-- A feature's levels or terms, and the training rows that had a value for it.
select
    feature, count(distinct case when kind <> 'histogram' then nullif(value_key, '') end) as levels,
    coalesce(sum(case when value_key = '' then tally end), sum(case when value_key <> '(missing)' then tally else 0 end)) as present
from "model_counts_1" as counts
where tally > 0
group by feature;

-- == Score the rows
create temporary table "nbsql_tmp" as
with nbsql_read_rows as materialized (
    -- A row of the source, with just the model's columns.
    select
        source."outlook" as nbsql_kept_1, source."temperature" as nbsql_kept_2,
        source."humidity" as nbsql_kept_3, source."windy" as nbsql_kept_4, source."play" as nbsql_kept_5,
        row_number() over () as nbsql_row,
        (cast(source."outlook" as varchar) collate "binary") as nbsql_value_outlook,
        (cast(source."temperature" as varchar) collate "binary") as nbsql_value_temperature,
        (cast(source."humidity" as varchar) collate "binary") as nbsql_value_humidity,
        (cast(source."windy" as varchar) collate "binary") as nbsql_value_windy
    from "nbsql_tmp" as source
),
nbsql_classes_priors as (/* as before */),
nbsql_category_observations as (
    -- One feature of one new row, and the key of its value.
    with observations as (
        select nbsql_row, unnest(['outlook', 'temperature', 'humidity', 'windy']) as feature, unnest([cast(nbsql_value_outlook as varchar), cast(nbsql_value_temperature as varchar), cast(nbsql_value_humidity as varchar), cast(nbsql_value_windy as varchar)]) as value
        from nbsql_read_rows as unpivoted
    )
    select nbsql_row, feature, nullif((replace(replace(lower(nfc_normalize(regexp_replace(regexp_replace(regexp_replace(value, '^[ \t\r\n  　]+|[ \t\r\n  　]+$', '', 'g'), '^[+]([0-9][0-9.]*)$', '\1'), '^(-?[0-9]+)[.]0+$', '\1'))), 'ς', 'σ'), 'ß', 'ss') collate "binary"), '') as match_key from observations
),
nbsql_category_matches as (/* as before */),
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
),
nbsql_category_weights as (
    -- What a key adds to a class's score: ln P(level | class), times the feature's weight.
    select
        matches.feature, match_key, matches.value as spelling, matches.levels, likelihoods.value, class_key,
        1.0e0 * log_probability as log_likelihood, numerator, denominator
    from nbsql_category_matches as matches
    join nbsql_category_likelihoods as likelihoods
        on likelihoods.feature = matches.feature and likelihoods.value_key = matches.value_key
),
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
),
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
nbsql_score_choice as (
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
),
nbsql_result as (
    -- The row, with its prediction and a column of probability for each class.
    with predictions as (
        select
            coalesce(max(case when class_key = 'no' then probability end), 0) as nbsql_p_no,
            coalesce(max(case when class_key = 'yes' then probability end), 0) as nbsql_p_yes,
            max(case when chosen = 1 then class end) as nbsql_prediction,
            max(case when chosen = 1 then probability end) as nbsql_probability,
            1 - max(has_evidence) as nbsql_blank,
            max(impossible) as nbsql_impossible,
            nbsql_row as nbsql_scored_row
        from nbsql_score_choice as choice
        group by nbsql_row
    )
    select nbsql_kept_1, nbsql_kept_2, nbsql_kept_3, nbsql_kept_4, nbsql_kept_5, nbsql_row, nbsql_prediction, nbsql_probability, nbsql_p_no, nbsql_p_yes, nbsql_blank, nbsql_impossible
    from nbsql_read_rows as each_row
    join predictions on nbsql_scored_row = each_row.nbsql_row
)
select * from nbsql_result;

-- == Count the rows that get the priors
-- How many rows got the priors: because nothing in them was known, or every class was ruled out.
select coalesce(sum(nbsql_blank), 0), coalesce(sum(nbsql_impossible), 0)
from "nbsql_tmp" as scored;

-- == Score the rows
create temporary sequence nbsql_tmp;

-- == Score the rows
copy (select case
        when ascii(cast(written."outlook" as varchar)) > 64 or ascii(cast(written."outlook" as varchar)) between 46 and 60 then cast(written."outlook" as varchar)
        when try_cast(cast(written."outlook" as varchar) as double) is not null then cast(written."outlook" as varchar)
        when not regexp_matches(cast(written."outlook" as varchar), '(?s)^[ \t\r\n]*(=.|[-+@](.*[A-Za-z][\w.]*\(|[A-Z.]+\s+\(|.*(\w\||\|.*!)|.*[\w'']!\$?[A-Za-z]{1,3}\$?\d|\$?[A-Z]{1,3}\$?\d+([-+*/^&]|$)|[\d.]+[+*^&].))') then cast(written."outlook" as varchar)
        when cast(written."outlook" as varchar) is not null then if(nextval('nbsql_tmp') > 0, '''' || cast(written."outlook" as varchar), null) end as "outlook", case
        when ascii(cast(written."temperature" as varchar)) > 64 or ascii(cast(written."temperature" as varchar)) between 46 and 60 then cast(written."temperature" as varchar)
        when try_cast(cast(written."temperature" as varchar) as double) is not null then cast(written."temperature" as varchar)
        when not regexp_matches(cast(written."temperature" as varchar), '(?s)^[ \t\r\n]*(=.|[-+@](.*[A-Za-z][\w.]*\(|[A-Z.]+\s+\(|.*(\w\||\|.*!)|.*[\w'']!\$?[A-Za-z]{1,3}\$?\d|\$?[A-Z]{1,3}\$?\d+([-+*/^&]|$)|[\d.]+[+*^&].))') then cast(written."temperature" as varchar)
        when cast(written."temperature" as varchar) is not null then if(nextval('nbsql_tmp') > 0, '''' || cast(written."temperature" as varchar), null) end as "temperature", case
        when ascii(cast(written."humidity" as varchar)) > 64 or ascii(cast(written."humidity" as varchar)) between 46 and 60 then cast(written."humidity" as varchar)
        when try_cast(cast(written."humidity" as varchar) as double) is not null then cast(written."humidity" as varchar)
        when not regexp_matches(cast(written."humidity" as varchar), '(?s)^[ \t\r\n]*(=.|[-+@](.*[A-Za-z][\w.]*\(|[A-Z.]+\s+\(|.*(\w\||\|.*!)|.*[\w'']!\$?[A-Za-z]{1,3}\$?\d|\$?[A-Z]{1,3}\$?\d+([-+*/^&]|$)|[\d.]+[+*^&].))') then cast(written."humidity" as varchar)
        when cast(written."humidity" as varchar) is not null then if(nextval('nbsql_tmp') > 0, '''' || cast(written."humidity" as varchar), null) end as "humidity", case
        when ascii(cast(written."windy" as varchar)) > 64 or ascii(cast(written."windy" as varchar)) between 46 and 60 then cast(written."windy" as varchar)
        when try_cast(cast(written."windy" as varchar) as double) is not null then cast(written."windy" as varchar)
        when not regexp_matches(cast(written."windy" as varchar), '(?s)^[ \t\r\n]*(=.|[-+@](.*[A-Za-z][\w.]*\(|[A-Z.]+\s+\(|.*(\w\||\|.*!)|.*[\w'']!\$?[A-Za-z]{1,3}\$?\d|\$?[A-Z]{1,3}\$?\d+([-+*/^&]|$)|[\d.]+[+*^&].))') then cast(written."windy" as varchar)
        when cast(written."windy" as varchar) is not null then if(nextval('nbsql_tmp') > 0, '''' || cast(written."windy" as varchar), null) end as "windy", case
        when ascii(cast(written."play" as varchar)) > 64 or ascii(cast(written."play" as varchar)) between 46 and 60 then cast(written."play" as varchar)
        when try_cast(cast(written."play" as varchar) as double) is not null then cast(written."play" as varchar)
        when not regexp_matches(cast(written."play" as varchar), '(?s)^[ \t\r\n]*(=.|[-+@](.*[A-Za-z][\w.]*\(|[A-Z.]+\s+\(|.*(\w\||\|.*!)|.*[\w'']!\$?[A-Za-z]{1,3}\$?\d|\$?[A-Z]{1,3}\$?\d+([-+*/^&]|$)|[\d.]+[+*^&].))') then cast(written."play" as varchar)
        when cast(written."play" as varchar) is not null then if(nextval('nbsql_tmp') > 0, '''' || cast(written."play" as varchar), null) end as "play", case
        when ascii(cast(written."prediction" as varchar)) > 64 or ascii(cast(written."prediction" as varchar)) between 46 and 60 then cast(written."prediction" as varchar)
        when try_cast(cast(written."prediction" as varchar) as double) is not null then cast(written."prediction" as varchar)
        when not regexp_matches(cast(written."prediction" as varchar), '(?s)^[ \t\r\n]*(=.|[-+@](.*[A-Za-z][\w.]*\(|[A-Z.]+\s+\(|.*(\w\||\|.*!)|.*[\w'']!\$?[A-Za-z]{1,3}\$?\d|\$?[A-Z]{1,3}\$?\d+([-+*/^&]|$)|[\d.]+[+*^&].))') then cast(written."prediction" as varchar)
        when cast(written."prediction" as varchar) is not null then if(nextval('nbsql_tmp') > 0, '''' || cast(written."prediction" as varchar), null) end as "prediction", written."probability" as "probability", written."p_no" as "p_no", written."p_yes" as "p_yes" from (
-- What predict gives: the input's columns, then the results under their public names.
select
    nbsql_kept_1 as "outlook", nbsql_kept_2 as "temperature", nbsql_kept_3 as "humidity",
    nbsql_kept_4 as "windy", nbsql_kept_5 as "play", nbsql_prediction as "prediction",
    nbsql_probability as "probability", nbsql_p_no as "p_no", nbsql_p_yes as "p_yes"
from "nbsql_tmp" as scored
order by nbsql_row
) as written) to 'rows.csv' (format csv, header true, delimiter ',', use_tmp_file false);

-- == Score the rows
select nextval('nbsql_tmp') - 1;

-- == Score the rows
drop sequence nbsql_tmp;

