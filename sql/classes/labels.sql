-- A label as it is spelt in the source, and the class that it names. A missing label has no key.
{% set text = cells.level_text("nbsql_class", label_family, spec.label) %}
select distinct nbsql_class, {{ cells.class_key(text) }} as class_key, {{ cells.spelling(text) }} as class
from {{ ref("classes/counts") }} as counts
