{# 1970 began on a Thursday. #}
{{ case_of(cycle(whole(deriving.moment(input), day), 7), {4: "Monday", 5: "Tuesday", 6: "Wednesday", 0: "Thursday", 1: "Friday", 2: "Saturday", 3: "Sunday"}) }}
