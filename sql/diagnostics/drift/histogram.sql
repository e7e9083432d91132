-- How many new rows have a value for a number. Every value has a bin, so none is unseen.
select * from {{ ref("diagnostics/drift/gaussian") }} as drift
