-- A label as it is spelt in the source, and the class that it names. A missing label has no key.
{% set text = cells.text("nbsql_class", label_family) %}
select nbsql_class, {{ cells.key(text) }} as class_key, {{ cells.spelling(text) }} as class
from {{ strata or ref("classes/counts") }} as counts
group by nbsql_class
