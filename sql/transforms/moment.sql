{{ deriving.moment(input) }}
