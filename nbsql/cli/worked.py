"""Bayes' theorem for one row, laid out as it would be on paper."""

from typing import TYPE_CHECKING

from nbsql.cli import console
from nbsql.core.errors import listing

if TYPE_CHECKING:
    from nbsql.model.predict.explaining import Worked

_CLASSES_SHOWN = 5


def print_worked(worked: "Worked") -> None:
    from nbsql.model.predict.explaining import magnitude

    ranked = sorted(worked.classes, key=lambda each: -each.probability)
    total = magnitude(worked.log_total)
    for each in ranked[:_CLASSES_SHOWN]:
        console.print_table((each.label, "", ""), worked.lines(each))
        console.say()
    if len(ranked) > _CLASSES_SHOWN:
        rest = ranked[_CLASSES_SHOWN:]
        share = sum(each.probability for each in rest)
        console.say(f"The other {len(rest):,} classes have {share:.7f} together.")
    console.say(f"P(B) = the sum of the products = {total}")
    if worked.ruled_out:
        console.say("Every class has a count of 0, so the row gets the priors.")
    if worked.silent:
        console.say(f"No evidence from {listing(worked.silent)}: missing, unseen or constant.")
    console.say(f"Prediction: {'undecided' if worked.prediction is None else worked.prediction}")
