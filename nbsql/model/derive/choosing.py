"""From what could be derived to what a model of some rows gets."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from nbsql.compiler.cells import Cells
from nbsql.compiler.fields import find_cell, find_columns
from nbsql.compiler.search import CLASS_KEY
from nbsql.compiler.shuffling import shuffling
from nbsql.compiler.templates import Query
from nbsql.core.notices import note, purpose
from nbsql.core.spec import Input, Spec
from nbsql.dialects import Sql
from nbsql.model.derive import keys
from nbsql.model.derive.flattening import Flat, crowding, derived_select, materialised
from nbsql.model.derive.tables import Table, relations
from nbsql.model.schema.inference import Derived, SchemaInference
from nbsql.relations import Relation

_SAMPLE_ROWS, _LEAST_A_CLASS = 10_000, 20
#: So many aggregates are always kept, and up to so many while each adds something.
LEAST_KEPT, MOST_KEPT = 12, 24


class Sample(NamedTuple):
    rows: Relation
    #: Of each related table, at least the rows that count for them.
    tables: Mapping[str, Relation]


@dataclass(frozen=True)
class Proposal:
    #: Of all the rows.
    inference: SchemaInference
    options: Mapping[str, Any]
    #: Its inputs are all that could be derived.
    spec: Spec
    tables: Mapping[str, Table]
    #: Those of them that are kept only for what they tell of the class.
    optional: Sequence[Input]
    sample: Sample | None

    @contextmanager
    def applied(self, inference: SchemaInference) -> Iterator[Flat]:
        """Choose by the inference's rows, which may be a part of all, and give it the result."""
        if not (self.spec.inputs or self.spec.derivation.time):
            inference.extend(inference.source, Derived(self.spec, {}))
            yield Flat(inference.source, self.spec)
            return
        weights = self._chosen(inference) if self.optional else {}
        optional = {each.name for each in self.optional}
        kept = [each for each in self.spec.inputs if each.name not in optional - weights.keys()]
        spec = replace(self.spec, inputs=tuple(kept))
        with self.flattened(spec, inference.source) as flat:
            # --auto fits weights of its own.
            inference.extend(flat, Derived(spec, {} if self.options.get("auto") else weights))
            yield Flat(flat, spec, self.tables)

    def flattened(self, spec: Spec, source: Relation) -> AbstractContextManager[Relation]:
        """Any rows of the source, for a spec that came of this proposal."""
        derived = tuple(each for each in spec.inputs if each.transform)
        if not (derived or self.spec.derivation.time):
            return nullcontext(source)
        spec, names = replace(self.spec, inputs=derived), [each.name for each in source.columns]
        engine, tables = self.inference.engine, relations(self.tables)
        return materialised(engine, spec, source, tables, names, timed=True)

    def underived(self, flat: Relation) -> Relation:
        derived = {each.name for each in self.spec.inputs}
        columns = tuple(column for column in flat.columns if column.name not in derived)
        return replace(flat, columns=columns, derived=False)

    @purpose("Work out the candidates for a sample")
    def _chosen(self, inference: SchemaInference) -> dict[str, float]:
        from nbsql.model.derive.selection import select

        engine, spec = inference.engine, replace(self.spec, inputs=tuple(self.optional))
        with ExitStack() as stack:
            sample = self.sample
            if not sample or inference is not self.inference:
                rows = stack.enter_context(sample_of(inference, self.spec, self.options))
                sample = Sample(rows, relations(self.tables))
            spec = spec.with_links(
                crowding(
                    link, keys.match(engine, spec, sample.rows, link, sample.tables[link.name])
                )
                for link in spec.links
                if link.crowded
            )
            found = engine.rows(derived_select(engine.dialect, spec, *sample, [CLASS_KEY]))
        if not found:
            return {}
        labels, *columns = zip(*found, strict=True)

        def among(related: bool, least: int) -> dict[str, float]:
            some = [
                (c, v)
                for c, v in zip(self.optional, columns, strict=True)
                if bool(c.related) == related
            ]
            numeric = [each.role == "number" for each, _ in some]
            kept = select(
                [values for _, values in some], numeric, labels, least=least, most=MOST_KEPT
            )
            if related and len(kept) < len(some):
                note(
                    f"kept {len(kept)} of {len(some):,} aggregates, by what they tell of the class"
                )
            return {some[index][0].name: weight for index, weight in kept.items()}

        return among(related=False, least=0) | among(related=True, least=LEAST_KEPT)


@contextmanager
def sample_of(
    inference: SchemaInference, spec: Spec, options: Mapping[str, Any]
) -> Iterator[Relation]:
    """Labelled rows, as many of each class, with the columns that anything is derived from."""
    engine, source, dialect = inference.engine, inference.source, inference.engine.dialect
    names = [*inference.dates, *inference.unused_dates, *filter(None, [spec.derivation.time])]
    names += [own for link in spec.derivation.links for own, _ in link.keys]
    columns = tuple(dict.fromkeys(find_columns(source, names).values()))
    label, family = find_cell(dialect, source, spec.target)
    classes = max(2, inference.profiles[spec.target].different())
    select = Query(dialect, **shuffling(options.get("seed", 0))).select(
        "derive/sample",
        source=Sql(source.sql),
        columns=[(None, f"source.{dialect.identifier(each.name)}") for each in columns],
        label=label,
        label_family=family,
        cells=Cells(dialect, spec.reading),
        most=max(_LEAST_A_CLASS, _SAMPLE_ROWS // classes),
    )
    with ExitStack() as stack:
        with purpose("Draw a sample on which to compare derived inputs"):
            table = stack.enter_context(engine.temporary(select))
        yield replace(source.copied(table), columns=columns, ordered=False)
