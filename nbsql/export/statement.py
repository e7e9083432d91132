"""Export: work out a model's weights, and write them into one SELECT for any engine."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from nbsql import __version__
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
        dialect = score_views.folding(local, dialect, spec, counts)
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
    text = _heading(stored, dialect) + _without_codes(statement.select(values), statement) + "\n"
    text = _as_jinja_text(text) if dbt else text
    for mark, name in zip(marks, quoted, strict=True):
        text = text.replace(mark, name)
    if pairs:
        note(f"the export also reads {listing(tables[1:])}; --related names other tables")
    return text


def is_export(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(_HEADING.match(file.read(1 << 16)))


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
