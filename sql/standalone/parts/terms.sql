select {{ groups }}, feature, {{ render("binary", "term") }} as term, {{ 1.0 }} as times
from {{ ref("words/tokens", feature=features.words[0], keep=groups + [sql("feature")], rows=ref("standalone/parts/texts")) }} as tokens
