-- A column and its role: as asked, or by about 10,000 rows from all over the table.
{% set month = "(" ~ months ~ ")[a-z.]*" %}
{% set date = "^([a-z]+,? )?([0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{2,4}|[0-9]{4}-[01][0-9]|(19|20)[0-9]{2}[01][0-9][0-3][0-9]|([0-9]{1,2}[-. ]*)?" ~ month ~ "[-, ]+[0-9, ]{2,8})([t ,]+[0-9]{1,2}:.*)?$" %}
{% macro having(test) %}sum(case when {{ test }} then tally else 0 end){% endmacro %}
{% macro spelt(pattern, text="cell") %}{{ render("matches", text, dialect.literal(pattern)) }}{% endmacro %}
{% macro named(pattern) %}{{ spelt(pattern, "lower(regexp_replace(feature, '([a-z])([A-Z])', '\\1_\\2', 'g'))") }}{% endmacro %}
with nbsql_table as not materialized (select * from {{ spliced("source") if dynamic else sql("nbsql_source(source)") }}),

nbsql_types as ({% if dynamic %}select * from nbsql_types($6){% else %}from nbsql_types('nbsql_table'){% endif %}),

size as (select count(*) as all_rows, cast(floor(count(*) / 10000) + 1 as integer) as stride from nbsql_table),

nbsql_sample as (
    select * from (select row_number() over () as nbsql_row, {{ sql("" if dynamic else "null as nbsql_class, ") }}* from nbsql_table) as numbered where nbsql_row % (select stride from size) = 0
),

spellings as (
    select feature, lower(trim(value)) as cell, count(*) as tally
    {% if dynamic %}
    from (select {{ spliced("nbsql_cells(source, null, null)") }} from nbsql_sample) as cells
    {% else %}
    from (select nbsql_name as feature, nbsql_value as value from nbsql_cells_as_texts('nbsql_sample', (select list(name) from nbsql_types)))
    {% endif %}
    group by 1, 2
),

shapes as (
    select
        feature, sum(tally) as filled, count(*) as different, min(x) as lowest, max(x) as highest,
        {{ having(sql("x = floor(x)")) }} as whole,
        {{ having(spelt("^0[0-9]+$")) }} as padded,
        {{ having(sql("x is not null or " + spelt("^[-$€£( ]*[0-9][0-9,. ]*[%€)]?$"))) }} as numbers,
        {{ having(spelt(date)) }} as dates,
        sum(tally * (1 + length(cell) - length(replace(cell, ' ', '')))) / sum(tally) as words
    from (select spellings.*, nbsql_double(cell) as x from spellings where not nbsql_is_missing(cell)) as parsed
    group by feature
),

asked as (
    select {{ parameter("target", 1) }} as name, 'target' as role
    {% for option in ["ignore", "category", "number", "text"] %}
    union select unnest({{ parameter("nbsql_names(%s)" % option, loop.index + 1) }}), {{ "ignored" if option == "ignore" else option }}
    {% endfor %}
),

chosen as (
    select feature, type, case
        when role is not null then role || ': as asked'
        when filled is null then 'ignored: empty'
        when dates >= 0.9 * filled then 'ignored: dates'
        when lowest >= 10000 and highest <= 70000 and {{ named("(^|_)date(_|$)|ed_(at|on)$") }} then 'ignored: dates, as a spreadsheet counts them'
        when {{ named("(^|[^a-z])(id|uuid|guid|key)$|^id[^a-z]|^index$") }} then
            case when filled > 1 and different >= 0.9 * filled then 'ignored: a key' else 'category: codes, by its name' end
        when whole = filled and lowest >= 0 and highest <= 1 then 'category: a 0/1 flag'
        -- Chance would repeat some of so many whole numbers in so little room.
        when whole = filled and different = filled and filled >= 20 and lowest >= 0
            and (highest - lowest < filled * filled / 20 and filled >= 100 or highest <= all_rows) then 'ignored: a serial number'
        when (numbers >= 0.9 * filled or different > 12 and numbers >= 0.5 * filled and words < 2) and padded = 0
            and not {{ named("(^|[^a-z])(zip|code|sku)$|(zip|post)code$") }} then 'number: numbers'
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
where (select nbsql_fail(min(problem)) from problems) is null
