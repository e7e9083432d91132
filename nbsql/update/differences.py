"""Whether two specs count rows alike, so that their counts can be added."""

from collections.abc import Iterator
from dataclasses import asdict

from nbsql.core.errors import listing
from nbsql.core.keywords import flag
from nbsql.core.spec import Feature, Spec
from nbsql.relations import name_key


def differences(ours: Spec, theirs: Spec, names: tuple[str, str]) -> Iterator[str]:
    """Each as a phrase. Smoothing, features' weights and the rule do not touch the counts."""

    def differ(what: str, first: object, second: object) -> str:
        return f"{what} is {first} in {names[0]!r} and {second} in {names[1]!r}"

    if name_key(ours.target) != name_key(theirs.target):
        yield differ("the target", repr(ours.target), repr(theirs.target))

    columns = [{name_key(each.name): each for each in spec.inputs} for spec in (ours, theirs)]
    for name, own, other in zip(names, columns, reversed(columns), strict=True):
        if alone := [column.name for key, column in own.items() if key not in other]:
            yield f"only {name!r} reads {listing(alone)}"
    for key, column in columns[0].items():
        twin = columns[1].get(key, column)
        if column.role != twin.role:
            yield differ(f"the role of {column.name!r}", column.role, twin.role)
        elif column.transform != twin.transform:
            yield differ(
                repr(column.name), *("derived" if c.transform else "given" for c in (column, twin))
            )
        elif column.unit and twin.unit and column.unit != twin.unit:
            yield differ(f"the unit of {column.name!r}", column.unit, twin.unit)
        elif column.cuts != twin.cuts:
            cuts = (f"at {listing(c.cuts)}" if c.cuts else "nowhere" for c in (column, twin))
            yield differ(f"{column.name!r}", *(f"cut {where}" for where in cuts))

    readings = [_reading(spec) for spec in (ours, theirs)]
    for key, value in readings[0].items():
        if value != readings[1][key]:
            yield differ(flag(key), value, readings[1][key])

    features = [{name_key(each.name): each for each in spec.features} for spec in (ours, theirs)]
    for key, feature in features[0].items():
        if match := features[1].get(key):
            for what, value in _counting(feature).items():
                if value != (other_value := _counting(match)[what]):
                    yield differ(f"{what} of {feature.name!r}", value, other_value)
    for name, mine, others in zip(names, features, reversed(features), strict=True):
        alone = [f.name for key, f in mine.items() if key not in others]
        if alone and columns[0].keys() == columns[1].keys():
            yield f"only {name!r} has the feature {listing(alone)}"


def renaming(ours: Spec, theirs: Spec) -> dict[str, str]:
    """Our spelling of each name that the other spec spells otherwise."""
    own = {name_key(name): name for name in _names(ours)}
    return {name: own[name_key(name)] for name in _names(theirs) if name not in own.values()}


def _names(spec: Spec) -> list[str]:
    return [spec.target, *(c.name for c in spec.inputs), *(f.name for f in spec.features)]


def _reading(spec: Spec) -> dict[str, str]:
    reading = spec.reading
    settings = asdict(reading) | {
        "weight": name_key(reading.weight or ""),
        "exact_values": "set" * reading.exact_values,
        "na": listing(sorted(set(reading.na)), most=100),
        "stop_words": listing(reading.stop_words, most=len(reading.stop_words)),
    }
    links = (name_key(link.described) + ", by day" * link.by_day for link in spec.links)
    settings["related"] = listing(sorted(links))
    settings["time"] = name_key(spec.derivation.time) * any(link.at for link in spec.links)
    # sql/update/incoming.sql makes the keys of either format the model's own.
    del settings["format_1_keys"]
    return {key: str(value or "not set") for key, value in settings.items()}


def _counting(feature: Feature) -> dict[str, str]:
    unit = "characters" if feature.characters else "words"
    return {
        "the kind": "gaussian (--bins none)" if feature.kind == "gaussian" else feature.kind,
        "the list of parents": listing(map(name_key, feature.parents)) or "empty",
        "the longest run": f"{feature.ngrams} ({unit})",
    }
