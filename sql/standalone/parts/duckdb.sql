-- nbsql for DuckDB 1.4 or later: Naive Bayes in SQL alone. Run this once in a database, and then:
--
--     create table churn as from nbsql_train('customers', 'churned');
--     from nbsql_predict('churn', 'prospects');
{% include "standalone/parts/contents.sql" %}

-- It is put together from the files of sql/ by `make standalone`, so edit those.
{% macro function(step) %}
{% set name, parameters = functions[step] %}
create or replace macro {{ name }}({{ parameters }}) as table
{{ statement(step) }};
{% endmacro %}
{% macro numbered(columns) %}with nbsql_numbered as materialized (select row_number() over () as nbsql_row, null as nbsql_class, {{ sql(columns) }} from nbsql_source(source)){% endmacro %}

-- ==== 1. Reading cells

create or replace macro nbsql_fail(message) as case when message is not null then cast(error('nbsql: ' || message) as boolean) end;
create or replace macro nbsql_names(names) as coalesce(try_cast(names as varchar[]), [cast(names as varchar)]);
create or replace macro nbsql_text(cell) as {{ render("binary", cells.any_text("cell", any_column)) }};
-- What " Sunny" and "sunny" share, and 1 and 1.0.
create or replace macro nbsql_key(cell) as {{ cells.key("cell") }};
create or replace macro nbsql_words(cell) as {{ render("words", "cell") }};
create or replace macro nbsql_is_missing(cell) as {{ numerals.is_marker("cell") }};
create or replace macro nbsql_finite(x) as {{ cells.finite("x") }};
create or replace macro nbsql_double(cell) as {{ render("try_number", "cell") }};
create or replace macro nbsql_number(name, cell) as nbsql_finite(coalesce(
    {{ render("typed_number", "cell") }},
    case when cell is not null then coalesce(nbsql_double(cell::varchar), case when not nbsql_is_missing(cell::varchar) then nbsql_fail('not a plain number in ' || name || ': ' || cell::varchar)::double end) end
));

-- A table or a view, a Parquet file, or a CSV file with commas.
create or replace macro nbsql_source(source) as table from {{ named_rows("source") }};

create or replace macro nbsql_types(source) as table
from (select typeof(any_value(columns(*))) as "\0" from (from query_table(source) limit 0)) unpivot (type for name in (columns(*)));

-- A row for each cell of the named columns, beside nbsql's own.
{% set own = sql("columns(* exclude (nbsql_row, nbsql_class, nbsql_names))") %}
{% for name, value in {"texts": "nbsql_text(%s)" % own, "numbers": "nbsql_number(alias(%s), %s)" % (own, own)}.items() %}
create or replace macro nbsql_cells_as_{{ sql(name) }}(source, names) as table
from (
    select nbsql_row, nbsql_class, case when list_contains(nbsql_names, alias({{ own }})) then {{ sql(value) }} end as "\0"
    from query_table(source), (select names as nbsql_names)
) unpivot (nbsql_value for nbsql_name in (columns(* exclude (nbsql_row, nbsql_class))));

{% endfor %}
create or replace macro nbsql_choose_roles(source, target, ignore, category, number, text) as table
{{ statement("standalone/parts/choose_roles") }};

-- ==== 2. Training, which is counting

create or replace macro nbsql_train(source, target, alpha := 1, ignore := [], category := [], number := [], text := []) as table
{{ statement("standalone/parts/train", training=true, coarse_histograms=true) }};

{% include "standalone/parts/model.sql" %}

-- ==== 6. What to call

{% for view in ["priors", "likelihoods", "gaussians"] %}
create or replace macro nbsql_{{ sql(view) }}(model) as table
{{ statement("model/" + view) }};

{% endfor %}
create or replace macro nbsql_columns(model) as table
select feature, value_key as role, value as reason from nbsql_counts(model) where kind = 'column';

create or replace macro nbsql_results(model, source) as table
{{ statement("standalone/parts/duckdb_scores") }};

create or replace macro nbsql_predict(model, source) as table
{{ numbered(render("columns_unless", dialect.literal(["prediction", "probability", "probabilities"]), dialect.literal("nbsql: a result would clash with the column "))) }}
select * exclude (nbsql_row, nbsql_class) from nbsql_numbered join nbsql_results(model, 'nbsql_numbered') using (nbsql_row) order by nbsql_row;

create or replace macro nbsql_terms(model, source) as table
{{ statement("standalone/parts/explanation") }};

create or replace macro nbsql_explain(model, source) as table
{{ numbered("*") }}
from nbsql_terms(model, 'nbsql_numbered');

create or replace macro nbsql_figures(model, source) as table
{{ statement("standalone/parts/evaluation", wanted=["target"], ranked="standalone/parts/ranked") }};

create or replace macro nbsql_evaluate(model, source) as table
{{ numbered("*") }}
from nbsql_figures(model, 'nbsql_numbered');
