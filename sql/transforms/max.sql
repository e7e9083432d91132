{{ join.total("max", input) }}
