-- A row, and the list of its scores: for each class ln P(class) + Σ ln P(value | class).
{% from "fast/matrix/macros.sql" import looks_up, measured with context %}
with vectors as (
    select
        {% if features.category %}
        {{ render("each", dialect.literal(texts(features.category).values() | list), "nbsql_level", render("binary", cells.level(cells.key("nbsql_level")))) }} as row_keys,
        {% endif %}
        {% if measured %}
        cast([{{ numbers(measured).values() | list }}] as double[]) as numbers,
        {% endif %}
        nbsql_row
    from {{ ref("read/rows") }} as each_row
),

found as (
    select
        {% if features.category %}
        list_transform(row_keys, lambda own_key, nth: list_filter(
            buckets[{{ cast("hash(nth, own_key) % len(buckets)", "integer") }} + 1],
            lambda level: level.ordinal = nth and level.match_key = own_key
        )[1].entry) as levels,
        {% endif %}
        {% if features.histogram %}
        list_transform(numbers, lambda x, nth: list_filter(bins[nth], lambda bin: x > bin.low and x <= bin.high)[1]) as own_bins,
        {% endif %}
        *
    from vectors cross join {{ ref("fast/matrix/model") }} as model
),

known as (
    select
        {% if looks_up %}
        list_filter(
            list_concat({{ sql("levels" if features.category else "[]") }}, {{ sql("list_transform(own_bins, lambda bin: bin.entry)" if features.histogram else "[]") }}),
            lambda entry: entry is not null
        ) as entries,
        {% endif %}
        {% if features.histogram %}
        list_transform(numbers, lambda x, nth: case when coalesce(own_bins[nth].is_gaussian, 1) = 1 then x end) as xs,
        {% elif measured %}
        numbers as xs,
        {% endif %}
        *
    from found
),

expanded as (
    select
        {% if measured %}
        flatten(list_transform(
            list_transform(xs, lambda x, nth: x - centres[nth]),
            lambda z: case when z is null then [{{ [0.0, 0.0, 0.0] }}] else [1, z, z * z] end
        )) as powers,
        {% endif %}
        *
    from known
)

select
    nbsql_row,
    class_numbers,
    log_priors,
    list_transform(classes, lambda class: class.log_prior
        {% if looks_up %}
        + coalesce(list_sum(list_transform(entries, lambda entry: class.weights[entry])), 0)
        {% endif %}
        {% if measured %}
        + list_dot_product(class.coefficients, powers)
        + coalesce(list_sum(list_transform(
            class.apart, lambda own: own.log_norm - own.steepness * (xs[own.ordinal] - own.mean) * (xs[own.ordinal] - own.mean)
        )), 0)
        {% endif %}
    ) as scores
from expanded
