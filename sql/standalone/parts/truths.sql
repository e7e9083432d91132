{% from "standalone/parts/macros.sql" import cells_of with context %}
{{ cells_of("target") }}
