{{ join.total("min", input) }}
