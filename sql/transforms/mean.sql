{{ settled_sum(join, input) }} / {{ cast(join.total("values", input), "float") }}
