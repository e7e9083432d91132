-- The row, and for each class ln P(class) + Σ ln P(value | class). A missing or unseen value adds 0.
{% from "fast/wide/macros.sql" import weight with context %}
{% set joins = wide.lookups | selectattr("joined") | list %}
select {{ render("broadcast", dialect.literal(joins | map(attribute="alias") | list)) if joins else sql("") }}
    {{ leading(carried) }}
    {% if extras.reasons %}
    {{ leading(wide.inputs) }}
    {% endif %}
    {% for class in classes %}
    {{ class.log_prior }} + {%+ call(term) added(wide.terms) %}
    {{ weight(term, class) if term.always_found else sql("coalesce(%s, 0)" % weight(term, class)) }}
    {% endcall %} as {{ class.alias("score") }}{{ comma(loop) }}
    {% endfor %}
from {{ ref("fast/wide/entries" if wide.family else "fast/wide/keys" if wide.lookups else "read/rows") }} as keyed
{% for lookup in joins %}
{% set weights = ref("fast/wide/weights", lookup.slug, columns=["level"] + aliases(classes, "for"), lookup=lookup) %}
{{ sql("join" if lookup.always_found else "left join") }} {{ weights }} as {{ lookup.alias }} on {{ lookup.alias }}.level = {{ lookup.key }}
{% endfor %}
{% if features.words %}
left join {{ ref("fast/wide/words") }} as words on nbsql_words_row = keyed.nbsql_row
{% endif %}
{{ render("optimization_fence") }}
