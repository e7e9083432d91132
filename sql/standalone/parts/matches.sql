select value_key as match_key, value_key from {{ ref("counts") }} as counts where kind = 'class'
