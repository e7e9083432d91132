"""Export: work out a model's weights, and write them into one SELECT for any engine."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from nbsql import __version__
from nbsql.compiler import plain
from nbsql.compiler.export import Export, Values
from nbsql.compiler.model import model_query, speaking
from nbsql.compiler.templates import Query
from nbsql.core.errors import InputError, UsageError, listing
from nbsql.core.learners import LEARNERS
from nbsql.core.notices import note, plural, purpose
from nbsql.core.related import Related
from nbsql.core.spec import COUNTS_FEATURE, Spec
from nbsql.dialects import Dialect, Sql
from nbsql.dialects.terminal import CODES, visible
from nbsql.engines import Engine
from nbsql.engines.names import split_name
from nbsql.model.counts import constants_of
from nbsql.model.derive.tables import pointed, table_of
from nbsql.model.live import steady_counts
from nbsql.model.store import Stored, score_views

#: Stands for a table until the rest is escaped for dbt. No literal or name holds a NUL.
_TABLE = "\0{}\0"
_HEADING = re.compile(rb"-- [\w ]+ for .*\n-- Written for \w+ by nbsql ")


@purpose("Work out the weights to export")
def export(
    engine: Engine,
    stored: Stored,
    dialect: Dialect,
    table: str,
    *,
    dbt: bool,
    keep: Sequence[str] | None,
    prefix: str,
    rare_words: bool,
    related: Sequence[Related],
    max_length: int | None,
) -> str:
    dialect = replace(dialect, printable=True)
    pairs = pointed(stored.spec, related)
    tables = [table, *(table_of(told) for _, told in pairs)]
    quoted = [_dbt_relation(each) if dbt else _quoted(dialect, each) for each in tables]
    own, *others = marks = [Sql(_TABLE.format(number)) for number in range(len(tables))]
    spec, local = stored.spec.with_links(link for link, _ in pairs), engine.local()
    with steady_counts(engine, stored, local) as counts:
        given = score_views.aliased(local, dialect, spec, counts)
        model = model_query(local.dialect, spec, counts, given, only=speaking(spec))
        constants = constants_of(local, spec, counts, given, unlimited=True)
        dialect = _composing(local, score_views.folding(local, dialect, spec, counts), model)
        named = {link.name: mark for (link, _), mark in zip(pairs, others, strict=True)}
        statement = Export(dialect, spec, constants, own, keep, prefix, named)
        statement.scoring.refuse_clashes(spec.columns if keep is None else keep)
        steps, values = statement.steps, {}
        if not rare_words and any(feature.kind == "words" for feature in speaking(spec)):
            _refuse_rare_words(local, model, spec)
        for step in steps:
            select = given.get(step) or f"({model.select(step, classes=constants.classes)})"
            # Sorted, so that exports of one model are the same text.
            select = f"select * from {select} order by all"
            values[step] = Values(local.columns(select), local.rows(select))
    body = _with_possible_names(_without_codes(statement.select(values), statement), statement)
    text = _heading(stored, dialect) + body + "\n"
    _check_size(text, statement, max_length or dialect.max_length)
    text = _as_jinja_text(text) if dbt else text
    for mark, name in zip(marks, quoted, strict=True):
        text = text.replace(mark, name)
    if pairs:
        note(f"the export also reads {listing(tables[1:])}; --related names other tables")
    return text


def is_export(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(_HEADING.match(file.read(1 << 16)))


def _composing(engine: Engine, target: Dialect, model: Query) -> Dialect:
    if not (plain.cannot_compose(target) and model.context["features"]["words"]):
        return target
    terms = f"select value_key from ({model.select('words/vocabulary')}) as vocabulary"
    return plain.composing(
        target, [*(term for (term,) in engine.rows(terms)), *model.context["reading"].stop_words]
    )


def _refuse_rare_words(engine: Engine, model: Query, spec: Spec) -> None:
    # A text of weight 0 gives no evidence, but its words are listed with the others.
    texts = [f.name for f in spec.features if f.kind == "words" and f.name != COUNTS_FEATURE]
    if texts and (rare := engine.rows(model.select("export/rare_words", names=texts))[0][0]):
        raise InputError(
            f"the export would hold {plural(rare, 'word')} seen only once, which may identify "
            "someone; leave them out with tune --min-count 2, or export them with --rare-words"
        )


def _without_codes(select: str, statement: Export) -> str:
    """Take control characters out of the names that have no escape. No literal holds any."""
    dialect, kept = statement.dialect, statement.keep or ()
    if dialect.unicode_names:
        return select
    results = list(filter(CODES.search, statement.scoring.result_names))
    if results:
        note(f"{dialect.name} cannot escape a name, so one result is called {visible(results[0])}")
    read = []
    if dialect.supports("member"):
        read = [name for name in statement.spec.columns if CODES.search(name) and name not in kept]
    for name in read:
        member = dialect.render(
            "member", dialect.render("pack", "nbsql_table"), dialect.literal(name)
        )
        select = select.replace(f"nbsql_table.{dialect.identifier(name)}", member)
    for name in results + read:
        select = select.replace(dialect.identifier(name), dialect.identifier(visible(name)))
    return select


def _with_possible_names(select: str, statement: Export) -> str:
    """A label may have a character that the engine takes in no column's name."""
    dialect, names = statement.dialect, list(map(visible, statement.scoring.result_names))
    unfit = str.maketrans(dict.fromkeys(dialect.not_in_names, "_"))
    changed = {name: new for name in names if (new := name.translate(unfit)) != name}
    if changed and len({name.translate(unfit).casefold() for name in names}) < len(names):
        raise InputError(
            f"{dialect.name} takes none of {dialect.not_in_names} in a name, and without those "
            f"{listing(changed)} are not told from the other results; rename the classes"
        )
    for name, new in changed.items():
        select = select.replace(f" as {dialect.identifier(name)}", f" as {dialect.identifier(new)}")
    if changed:
        note(f"{dialect.name} limits what a name may hold, so it has {listing(changed.values())}")
    return select


def _check_size(text: str, statement: Export, most: float) -> None:
    dialect, results = statement.dialect, len(statement.scoring.result_names)
    if results >= dialect.max_columns:
        raise InputError(
            f"the export would give {results:,} columns, and {dialect.name} takes up to "
            f"{dialect.max_columns:,}; group the classes first"
        )
    if (length := len(text.encode())) > most:
        raise InputError(
            f"the export would have {length:,} bytes, and {dialect.name} takes a statement of "
            f"up to {most:,}; make the model smaller, as tune --min-count, --ignore and --pairs "
            "do, or if your server is set to take more, say so with --max-length"
        )


def _heading(stored: Stored, dialect: Dialect) -> str:
    # JSON keeps a line break in a name from ending the comment.
    name, target = (json.dumps(each) for each in (stored.name, stored.spec.target))
    return (
        f"-- {LEARNERS[stored.spec.learner].title} for {target}: "
        f"model {name}, revision {stored.revision}, from {stored.rows:,} rows.\n"
        f"-- Written for {dialect.name} by nbsql {__version__}. It holds values from training.\n"
    )


def _parts(table: str) -> tuple[str, ...]:
    if parts := split_name(table):
        return parts
    raise UsageError(f"{table!r} is not a table's name; give --table as TABLE or SCHEMA.TABLE")


def _quoted(dialect: Dialect, table: str) -> str:
    folded = dialect.folds_names and dialect.quote not in table
    return dialect.identifier(*_parts(table.lower() if folded else table))


def _dbt_relation(table: str) -> str:
    parts = _parts(table)
    if len(parts) > 2:
        raise UsageError(f"with --dbt, --table is MODEL or SOURCE.TABLE, not {table!r}")
    arguments = ", ".join(map(repr, parts))
    return f"{{{{ {'source' if len(parts) == 2 else 'ref'}({arguments}) }}}}"


def _as_jinja_text(text: str) -> str:
    """dbt would run what follows {{ or {%, drop what follows {#, and change a carriage return."""
    return re.sub(r"\{(?=[{%#\r])|\r", lambda found: f"{{{{ {found[0]!r} }}}}", text)
