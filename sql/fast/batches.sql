-- The step's definition, for a few features at a time. Taking a row apart costs the square of its
-- columns, and a feature that is alone needs no taking apart.
{% for batch in batches[step] %}
select * from {{ definition(step, loop.index, features={batch[0].kind: batch}) }} as batch
{{ union_all(loop) }}
{% endfor %}
