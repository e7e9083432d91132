create or replace function nbsql_entries(model regclass)
returns table (feature text, item text, low float8, high float8, entry integer, constants float8[], steepnesses float8[], means float8[])
language plpgsql stable parallel safe {{ tuned }} as $body$
begin return query execute $sql$
{{ statement("standalone/parts/lookups") }}
$sql$; end $body$;

-- The classes and the columns that a view of scores is written for.
create or replace function nbsql_shape(model regclass) returns text language sql stable parallel safe as $body$
    select md5(array(select class from nbsql_priors(model) order by class collate "C")::text
        || array(select (feature, role) from nbsql_columns(model) where role <> 'ignored')::text)
$body$;

-- The sum and the posterior of part 5, with a column for each class and no join. So the view scores a
-- row at a time, and a query of one row reads no others. It follows the table and the model.
create or replace procedure nbsql_predict(model regclass, source regclass, scores text) language plpgsql as $body$
declare
    classes text[] := array(select class from nbsql_priors(model) order by class collate "C");
    mark constant text := 'Scores, by nbsql_predict';
    lookups text; cells text; entries text; sums text; shares text; results text; clash text;
    label text := (select type from jsonb_to_recordset(nbsql_roles(model)) as roles (role text, type text) where role = 'target');
begin
    select min(name) into clash from (
        select name from nbsql_types(source) where name = any (array['prediction', 'probability'] || array(select 'p_' || unnest(classes)))
        union all select 'p_' || class from unnest(classes) as class where octet_length(class) > 61
    ) as names;
    if clash is not null then raise exception 'nbsql: a result cannot be called %: that name is taken, or too long', clash; end if;
    if to_regclass(scores) is not null and obj_description(to_regclass(scores), 'pg_class') is distinct from mark then
        raise exception 'nbsql: % is there already, and is no view of scores', scores;
    end if;

    with features as (
        select feature, role, row_number() over () as i from nbsql_columns(model) where role in ('category', 'number', 'text')
    ),
    terms as (
        select c, string_agg(format(case role
            when 'category' then 'coalesce(nbsql_constants[e%1$s][%2$s], 0)'
            when 'number' then 'coalesce(nbsql_constants[e%1$s][%2$s] - nbsql_steepnesses[e%1$s][%2$s] * (x%1$s - nbsql_means[e%1$s][%2$s]) * (x%1$s - nbsql_means[e%1$s][%2$s]), 0)'
            else '(select coalesce(sum(nbsql_constants[e][%2$s]), 0) from unnest(e%1$s) as e)'
        end, i, c), ' + ') as total
        from features cross join generate_subscripts(classes, 1) as c
        group by c
    )
    select
        string_agg(format(case role
            when 'number' then 'array_agg(-high order by entry) filter (where feature = %2$L) as nbsql_ends%1$s, min(entry) filter (where feature = %2$L) as nbsql_first%1$s'
            else 'jsonb_object_agg(item, entry) filter (where feature = %2$L) as nbsql_items%1$s'
        end, i, feature), ', '),
        string_agg(format('%s as x%s', nbsql_cell(source, feature, role), i), ', '),
        string_agg(format(case role
            when 'category' then 'coalesce(nbsql_items%1$s -> lower(x%1$s), nbsql_items%1$s -> nbsql_key(x%1$s))::integer as e%1$s'
            when 'number' then 'nbsql_first%1$s - 1 + width_bucket(-x%1$s, nbsql_ends%1$s) as e%1$s, x%1$s'
            else $sql$array(select (nbsql_items%1$s -> word)::integer from unnest(nbsql_words({{ cells.folded("x%1$s") }})) as word) as e%1$s$sql$
        end, i), ', '),
        (select string_agg(format('nbsql_priors[%1$s] + %2$s as s%1$s', c, total), ', ') from terms)
    into lookups, cells, entries, sums
    from features;

    select
        string_agg(format($sql$case when best < {{ impossible }} then exp(nbsql_priors[%1$s]) else {{ exp("s%1$s - best") }} end as w%1$s$sql$, c), ', '),
        format('cast(case %s end as %s) as prediction, highest / total as probability, %s',
            string_agg(format('when w%s >= highest - {{ tie }} then %L', c, classes[c]), ' ' order by c),
            case when label in ('int2', 'int4', 'int8', 'bool', 'numeric', 'float4', 'float8') then label else 'text' end,
            string_agg(format('w%s / total as %I', c, 'p_' || classes[c]), ', ' order by c))
    into shares, results
    from generate_subscripts(classes, 1) as c;

    execute format('drop view if exists %s', nbsql_name(scores));
    execute format($sql$
        create view %1$s as
        with nbsql_lookups as materialized (
            select
                array(select log_probability from nbsql_priors(%2$L::regclass) order by class collate "C") as nbsql_priors,
                array_agg(constants order by entry) as nbsql_constants,
                array_agg(steepnesses order by entry) as nbsql_steepnesses,
                array_agg(means order by entry) as nbsql_means,
                %4$s,
                -- JSON cannot be hashed, which keeps the planner from caching results by all these arrays.
                cast('0' as json) as nbsql_unhashable
            from nbsql_entries(%2$L::regclass)
            having (select nbsql_fail(case when nbsql_shape(%2$L::regclass) <> %5$L then 'the model has other classes or columns now; call nbsql_predict again' end)) is null
        )
        select nbsql_row.*, nbsql_results.*
        from %3$s as nbsql_row cross join nbsql_lookups cross join lateral (
            select %10$s from (select *, %11$s from (
                select %9$s from (select *, greatest(%12$s) as best from (
                    select %8$s from (select %7$s from (select %6$s, nbsql_unhashable offset 0) as cells offset 0) as entries
                offset 0) as sums offset 0) as sums
            offset 0) as shares) as shares
        ) as nbsql_results$sql$,
        nbsql_name(scores), model, source, lookups, nbsql_shape(model), cells, entries, sums, shares, results,
        (select format('%s as total, greatest(%s) as highest', string_agg('w' || c, ' + '), string_agg('w' || c, ', ')) from generate_subscripts(classes, 1) as c),
        (select string_agg('s' || c, ', ') from generate_subscripts(classes, 1) as c));
    execute format('comment on view %s is %L', nbsql_name(scores), mark);
end
$body$;
