"""The wide plan's terms: how each feature's weights are found for a row. sql/fast/wide/ follows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from nbsql.compiler.constants import Class
from nbsql.compiler.fields import Field
from nbsql.core.spec import Feature
from nbsql.dialects import Sql


@dataclass(frozen=True, eq=False)
class Term:
    """One addend of every class's score. As it is, it stands for the words of all texts."""

    feature: Feature
    #: No row lacks it, so it needs no test for null.
    always_found: bool = field(default=False, kw_only=True)


@dataclass(frozen=True, eq=False)
class Density(Term):
    field: Field
    gaussian: Mapping[str, Sequence[float]]


@dataclass(frozen=True, eq=False)
class Lookup(Term):
    """Weights that a row finds by a key: in a list for each class, or by a join to a table."""

    slug: str
    #: What a row holds its key in: a level's key for a join, and otherwise a position from 1.
    key: Sql
    #: None for a feature with parents, whose key is made from several.
    field: Field | None
    #: A number for each class, by item. Empty if there are too many, and the model's are joined.
    weights: Mapping[str, Sequence[float]]
    joined: bool
    #: Every value is known to be spelt as an item is, so none needs normalising.
    exact_match: bool = False
    #: Its list is long enough to be worth hashing.
    hashed: bool = False
    #: For a number's bins.
    cuts: Sequence[float] = ()
    #: For a column that has or is a parent, whose `weights` are its levels' numbers.
    levels: int = 0
    #: How a reason shows each value of its `key`.
    shown: Sequence[str] = ()

    @property
    def alias(self) -> Sql:
        return Sql(f"weights_{self.slug}")

    @property
    def items(self) -> list[str]:
        return list(self.weights)

    @property
    def rows(self) -> list[tuple[Any, ...]]:
        keys = range(1, len(self.weights) + 1) if self.feature.parents else self.weights
        return [(key, *row) for key, row in zip(keys, self.weights.values(), strict=True)]

    @property
    def level_numbers(self) -> dict[str, int]:
        return {item: int(row[0]) for item, row in self.weights.items()}

    def weights_for(self, of: Class) -> list[float]:
        return [row[of.number - 1] for row in self.weights.values()]


@dataclass(frozen=True)
class Wide:
    terms: Sequence[Term]
    #: The columns that have or are a parent, by name.
    family: Mapping[str, Lookup] = field(default_factory=dict)
    #: Joined categories whose keys are made together, as the items of the list nbsql_keys.
    sharing_keys: Sequence[Lookup] = ()

    @property
    def lookups(self) -> list[Lookup]:
        return [term for term in self.terms if isinstance(term, Lookup)]

    @property
    def inputs(self) -> list[Sql]:
        """The columns that a row's terms are worked out from."""
        return [each.key for each in (*self.lookups, *self.family.values())] + [
            term.field.value for term in self.terms if isinstance(term, Density)
        ]

    def terms_of(self, feature: str) -> list[Term]:
        return [term for term in self.terms if term.feature.name == feature]

    @property
    def joins(self) -> int:
        """A join may reorder rows."""
        words = any(term.feature.kind == "words" for term in self.terms)
        return sum(lookup.joined for lookup in self.lookups) + words
