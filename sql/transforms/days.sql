({{ deriving.time }} - {{ deriving.moment(input) }}) / {{ day | float }}
