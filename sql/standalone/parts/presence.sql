-- The empty term, which marks a row that has a text at all.
select {{ groups }}, feature, '' as term, {{ 1.0 }} as times from {{ ref("standalone/parts/texts") }} as texts where {{ render("trim", "value") }} <> ''
