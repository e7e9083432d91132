({{ deriving.time }} - {{ join.total("latest", input) }}) / {{ day | float }}
