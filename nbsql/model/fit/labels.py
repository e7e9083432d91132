"""Labels that could be read in two ways: each is settled by a sign in the rows, or refused."""

from collections.abc import Collection, Iterable, Mapping

from nbsql.compiler.cells import DOUBTFUL_LABELS
from nbsql.compiler.fields import find_cell
from nbsql.compiler.rows import Rows
from nbsql.compiler.templates import Query
from nbsql.core.errors import InputError, listing
from nbsql.dialects import Sql
from nbsql.engines import Engine

#: The rows of each spelling of a label, by its class's key. Rows with no label are under None.
Spellings = Mapping[str | None, Mapping[str, int]]

_YES_AND_NO = (("true", "false"), ("yes", "no"), ("y", "n"), ("t", "f"), ("1", "0"))
_ANSWERS = {word for pair in _YES_AND_NO for word in pair}
#: A spelling with fewer rows, or a smaller share of its class, is a slip.
_FEWEST_ROWS, _LEAST_SHARE = 3, 0.1


def settle_markers(engine: Engine, rows: Rows, skipped: Iterable[str]) -> tuple[str, ...]:
    """The labels such as NA that are known to mean none, once those that were `skipped` are."""
    spec = rows.spec
    known = {each.strip().lower() for each in (*spec.no_labels, *spec.reading.na)}
    doubtful = sorted({s for s in skipped if s in DOUBTFUL_LABELS and s.lower() not in known})
    for marker in doubtful:
        if not _marks_a_number(engine, rows, marker):
            raise InputError(
                f"{spec.target!r} in {rows.source.label} holds {marker!r}; if that means no label, "
                f"give --na {marker!r}, and if it is a class, train with --exact-values"
            )
    return (*spec.no_labels, *doubtful)


def _marks_a_number(engine: Engine, rows: Rows, marker: str) -> bool:
    dialect, source = engine.dialect, rows.source
    read = (c for c in rows.spec.inputs if c.role in ("number", "counts") and not c.transform)
    cells = (find_cell(dialect, source, each.name) for each in read)
    numbers = [dialect.cast(cell, "text") for cell, kind in cells if kind in ("text", "unknown")]
    if not numbers:
        return False
    query = Query(dialect, source=Sql(source.sql), numbers=numbers, marker=marker)
    return bool(engine.rows(query.select("classes/marked")))


def check_spellings(target: str, labels: Mapping[str, str], spellings: Spellings) -> None:
    """Refuse classes that may be one, and a class that may be several. `labels` are by key."""
    if repeats_an_answer(labels):
        answers = sorted(label for key, label in labels.items() if key in _ANSWERS)
        raise InputError(
            f"{target!r} says yes or no in several ways: {listing(answers, 10)}; spell each one "
            "way or, if these are different classes, train with --exact-values"
        )
    if cased := _told_apart_by_case(spellings):
        raise InputError(
            f"{target!r} has {listing(cased)}, which differ only in case; if they are different "
            "classes, train with --exact-values, and if not, spell them one way"
        )


def refuse_lookalikes(target: str, pairs: Iterable[tuple[str, str]]) -> None:
    """As when a training file is joined to a test file whose labels end in a full stop."""
    for pair in pairs:
        raise InputError(
            f"{target!r} has {listing(pair)}, which look alike; spell them one way or, if they are "
            "different classes, train with --exact-values"
        )


def check_later_spellings(target: str, known: Mapping[str, str], later: Spellings) -> None:
    """Refuse to add rows of hId to the class hid. `known` is each class's label, by key."""
    for key, label in sorted(known.items()):
        pair = sorted({label, *_usual(later.get(key, {}))})
        cased = len(pair) == 2 and pair[0].lower() == pair[1].lower() and key not in _ANSWERS
        if cased and any(map(_odd_capital, pair)):
            raise InputError(
                f"{target!r} would have {listing(pair)}, which differ only in case; if they are "
                f"different classes, train again with --exact-values, and if not, write {label!r}"
            )


def repeats_an_answer(keys: Collection[str]) -> bool:
    """Among many classes, such as the letters, y and t are no answers."""
    others = sum(key not in _ANSWERS for key in keys)
    pairs = sum(yes in keys and no in keys for yes, no in _YES_AND_NO)
    return (len(keys) > 2 and not others) or (pairs > 1 and others <= 2)


def _told_apart_by_case(spellings: Spellings) -> list[str]:
    """Spellings of one class whose capitals look meant, unlike those of Yes, yes and YES."""
    classes = {key: _usual(rows) for key, rows in spellings.items() if key is not None}
    cased = [
        usual
        for key, usual in sorted(classes.items())
        if len(usual) > 1 and key not in _ANSWERS and key.upper() != key
    ]
    # A and a in an alphabet, or AA, Aa and aa with no other class beside them.
    letters = [usual for usual in cased if len(usual[0]) == 1]
    if len(letters) > 2 or (cased and len(classes) == 1):
        return (letters or cased)[0]
    return next((pair for pair in cased if len(pair) == 2 and any(map(_odd_capital, pair))), [])


def _usual(rows: Mapping[str, int]) -> list[str]:
    least = max(_FEWEST_ROWS, _LEAST_SHARE * sum(rows.values()))
    return sorted(spelling for spelling, tally in rows.items() if tally >= least)


def _odd_capital(label: str) -> bool:
    """As in hId or mW, which no habit of typing gives."""
    return any(word[0].islower() and not word.islower() for word in label.split())
