-- The counts of the terms in the vocabulary.
select counts.*
from {{ ref("counts") }} as counts
join {{ ref("words/vocabulary") }} as vocabulary
    on vocabulary.feature = counts.feature and vocabulary.value_key = counts.value_key
where kind = 'words'
