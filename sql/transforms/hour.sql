{{ cast(cycle(whole(deriving.moment(input), hour), 24), "text") }}
