-- nbsql for PostgreSQL 14 or later: Naive Bayes in SQL alone. Run this once in a schema, and then:
--
--     call nbsql_train('churn', 'customers', 'churned');
--     call nbsql_predict('churn', 'prospects', 'scores');
--
-- A statement cannot take a table as a parameter. So the functions of parts 3 to 5 each give the text of
-- a SELECT, into which other texts are spliced with ||, and those of part 6 execute it.
{% include "standalone/parts/contents.sql" %}

-- It is put together from the files of sql/ by `make standalone`, so edit those.
{% macro function(step) %}
{% set name, parameters = functions[step] %}
create or replace function {{ name }}({% for each in parameters %}{{ each }} regclass{{ sql("" if loop.last else ", ") }}{% endfor %}) returns text language sql stable as $body$ select $sql$
{{ statement(step) }}
$sql${{ sql(" where nbsql_roles(model) is not null" if step == "counts" else "") }} $body$;
{% endmacro %}
{% macro scalar(signature, type) %}create or replace function nbsql_{{ sql(signature) }} returns {{ sql(type) }} language sql immutable parallel safe as $body$
    select {{ caller() }}
$body$;{% endmacro %}
{% set tuned = sql("set jit = off set enable_nestloop = off set work_mem = '64MB'") %}
{# Otherwise an error would come with the whole statement. #}
{% set briefly = sql("exception when raise_exception then raise exception '%', sqlerrm;") %}
{% set numbered = sql("'with nbsql_numbered as materialized (select row_number() over () as nbsql_row, * from ' || source || ') select * from ('") %}

-- ==== 1. Reading cells

create or replace function nbsql_fail(message text) returns boolean language plpgsql immutable strict parallel safe as $body$
begin raise exception 'nbsql: %', message; end
$body$;
-- What " Sunny" and "sunny" share, and 1 and 1.0.
{% call scalar("key(cell text)", "text") %}{{ cells.key("cell") }}{% endcall %}

{% call scalar("words(cell text)", "text[]") %}{{ render("words", "cell") }}{% endcall %}

{% call scalar("is_missing(cell text)", "boolean") %}{{ numerals.is_marker("cell") }}{% endcall %}

{% call scalar("finite(x float8)", "float8") %}{{ cells.finite("x") }}{% endcall %}

{% call scalar("double(cell text)", "float8") %}{{ render("try_number", "cell") }}{% endcall %}

{% call scalar("number(name text, cell text)", "float8") %}coalesce(nbsql_double(cell), case when not nbsql_is_missing(cell) then nbsql_fail('not a plain number in ' || name || ': ' || cell)::integer end){% endcall %}


create or replace function nbsql_types(source regclass) returns table (name text, type text, class "char") language sql stable as $body$
    select attname::text, typname::text, case when typname <> 'money' then typcategory end
    from pg_attribute join pg_type on pg_type.oid = atttypid
    where attrelid = source and attnum > 0 and not attisdropped
$body$;

-- The expression for a column's cell: a finite number or null for a number, and else text.
create or replace function nbsql_cell(source regclass, feature text, role text) returns text language plpgsql stable as $body$
declare found record;
begin
    select * into found from nbsql_types(source) where lower(name) = lower(feature) order by name <> feature limit 1;
    if found.name is null then raise exception 'nbsql: % has no column %', source, feature; end if;
    return format(case
        when role = 'number' and found.class = 'N' then 'nbsql_finite(%1$I::float8)'
        when role = 'number' then 'nbsql_finite(nbsql_number(%2$L, %1$I::text collate "C"))'
        when found.class in ('N', 'D') then $sql${{ render("binary", cells.any_text("%1$I", any_column)) }}$sql$
        else '(%1$I::text collate "C")'
    end, found.name, feature);
end
$body$;

-- A select list with a row for each cell of the columns that have a role, or with no roles of all.
create or replace function nbsql_cells(source regclass, roles jsonb, wanted text) returns text language sql stable as $body$
    select format('unnest(array[%s]::text[]) as feature, unnest(array[%s]::%s[]) as value',
        string_agg(quote_literal(feature), ', '), string_agg(nbsql_cell(source, feature, wanted), ', '),
        case when wanted = 'number' then 'float8' else 'text' end)
    from (
        select feature from jsonb_to_recordset(roles) as roles (feature text, role text) where role = wanted
        union all select name from nbsql_types(source) where roles is null
    ) as features
$body$;

create or replace function nbsql_roles(model regclass) returns jsonb language plpgsql stable as $body$
declare roles jsonb;
begin
    if array['kind', 'feature', 'parent_1', 'value_key', 'value', 'class_key'] <@ array(select name from nbsql_types(model)) then
        execute format($sql$
            select jsonb_agg(jsonb_build_object('feature', feature, 'role', value_key, 'reason', value, 'type', parent_1) order by feature collate "C")
            from %s where kind = 'column'$sql$, model) into roles;
    end if;
    if roles is null then raise exception 'nbsql: % was not made by nbsql_train', model; end if;
    return roles;
end
$body$;

-- ==== 2. Training, which is counting

create or replace procedure nbsql_train(
    model text, source regclass, target text, alpha float8 = 1,
    ignore text[] = '{}', category text[] = '{}', number text[] = '{}', text text[] = '{}'
) language plpgsql {{ tuned }} set enable_sort = off as $body$
declare roles jsonb; counts text;
begin
    execute $sql$select jsonb_agg(roles) from (
{{ statement("standalone/parts/choose_roles") }}
    ) as roles$sql$ into roles using target, ignore, category, number, text, source;

    counts := $sql$
{{ statement("standalone/parts/train", training=true, coarse_histograms=true) }}
    $sql$;

    -- Only a model is ever replaced, and it keeps its grants and the views on it.
    if to_regclass(model) is null then
        execute format('create table %s as %s', nbsql_name(model), counts) using roles, alpha;
        execute format('alter table %s replica identity full', model::regclass);
    elsif nbsql_roles(model::regclass) is not null then
        execute format('lock table %s in exclusive mode', model::regclass);
        execute format('with old as (delete from %1$s) insert into %1$s %2$s', model::regclass, counts) using roles, alpha;
    end if;
    execute format('analyze %s', model::regclass);
{{ briefly }}
end
$body$;

create or replace function nbsql_name(name text) returns text language sql immutable as $body$
    select string_agg(quote_ident(part), '.') from unnest(parse_ident(name)) as part
$body$;

{% include "standalone/parts/model.sql" %}

-- ==== 6. What to call

{% for view, columns in {
    "priors": "class text, n float8, probability float8, log_probability float8",
    "likelihoods": "feature text, value text, class text, n float8, probability float8, log_probability float8",
    "gaussians": "feature text, class text, n float8, mean float8, variance float8",
}.items() %}
create or replace function nbsql_{{ sql(view) }}(model regclass) returns table ({{ sql(columns) }}) language plpgsql stable {{ tuned }} as $body$
begin return query execute $sql$
{{ statement("model/" + view) }}
$sql$;
{{ briefly }}
end $body$;

{% endfor %}
create or replace function nbsql_columns(model regclass) returns table (feature text, role text, reason text) language sql stable as $body$
    select * from jsonb_to_recordset(nbsql_roles(model)) as roles (feature text, role text, reason text)
$body$;

create or replace function nbsql_explain(model regclass, source regclass)
returns table ("row" bigint, class text, feature text, value text, log_likelihood float8) language plpgsql stable {{ tuned }} as $body$
begin return query execute {{ numbered }} || $sql$
{{ statement("standalone/parts/explanation") }}
) as terms$sql$;
{{ briefly }}
end $body$;

create or replace function nbsql_evaluate(model regclass, source regclass)
returns table (rows bigint, accuracy float8, baseline_accuracy float8, log_loss float8, roc_auc float8, macro_f1 float8) language plpgsql stable {{ tuned }} as $body$
begin return query execute {{ numbered }} || $sql$
{{ statement("standalone/parts/evaluation", ranked="standalone/parts/ranked") }}
) as figures$sql$;
{{ briefly }}
end $body$;

{% include "standalone/parts/postgresql_view.sql" %}
