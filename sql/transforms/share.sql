coalesce({{ cast(join.total("level", input), "float") }}, 0) / {{ cast(join.total("rows", input), "float") }}
