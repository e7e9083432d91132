"""Changing a stored model."""

from collections.abc import Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, Unpack

from nbsql.api.handle import Handle
from nbsql.model import options as given
from nbsql.model.options import SmoothingOptions, SourceOptions

if TYPE_CHECKING:
    from nbsql.update.results import Change


class TuneOptions(SourceOptions, SmoothingOptions, total=False):
    positive: Any
    threshold: float | None
    best: str | None
    #: Like "yes:no=5,no:yes=1" (true:predicted=cost), a CSV file's path, or a mapping.
    costs: str | PathLike[str] | Mapping[Any, Any] | None
    min_probability: float | None
    reset_rule: bool


class ChangingMethods(Handle):
    def update(
        self, source: Any = None, *, batch: str | None = None, **options: Unpack[SourceOptions]
    ) -> "Change":
        """Add labelled rows. A `batch` that the model has had already changes nothing."""
        return self._count("update", source, batch, options)

    def forget(
        self, source: Any = None, *, batch: str | None = None, **options: Unpack[SourceOptions]
    ) -> "Change":
        """Take out rows that were counted, for good. The way back is `update`."""
        return self._count("forget", source, batch, options)

    def tune(self, source: Any = None, **options: Unpack[TuneOptions]) -> "Change":
        """Change the smoothing, priors or decision rule. Only a learnt rule needs rows."""
        from nbsql.update import tuning

        given.refuse_unknown(options, TuneOptions)
        has_rows = source is not None or options.get("query") is not None
        rows = given.source(source, options) if has_rows else None
        with self._database.open(write=True) as engine:
            return tuning.tune(engine, self.name, rows, options)

    def history(self) -> list[dict[str, Any]]:
        """Each revision, oldest first: its revision, at, action, rows and batch."""
        from nbsql.update import revisions

        with self._database.open() as engine:
            return revisions.history(engine, self.name)

    def rollback(self) -> "Change":
        """Undo the last change, as a new revision."""
        from nbsql.update import revisions

        with self._database.open(write=True) as engine:
            return revisions.rollback(engine, self.name)

    def purge(self) -> "Change":
        """Remove the revision that is kept for rollback, and the batches' fingerprints."""
        from nbsql.update import revisions

        with self._database.open(write=True) as engine:
            return revisions.purge(engine, self.name)

    def freeze(self) -> "Change":
        """Store a live model's counts as they are now, so that it no longer follows its table."""
        from nbsql.update import revisions

        with self._database.open(write=True) as engine:
            return revisions.freeze(engine, self.name)

    def drop(self) -> None:
        """Remove the model, with its counts, views and macros."""
        from nbsql.update import revisions

        with self._database.open(write=True) as engine:
            revisions.drop(engine, self.name)

    def _count(
        self,
        action: Literal["update", "forget"],
        source: Any,
        batch: str | None,
        options: SourceOptions,
    ) -> "Change":
        from nbsql.update import updating

        given.refuse_unknown(options, SourceOptions)
        rows, na = given.source(source, options), given.names(options.get("na"))
        name = None if batch is None else str(batch)
        with self._database.open(write=True) as engine:
            return updating.apply(engine, self.name, rows, action, name, na)
