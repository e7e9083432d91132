{{ join.value(input) }}
