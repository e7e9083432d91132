"""The files of sql/, and how they join into one statement."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nbsql.compiler.fragments import Fragments
from nbsql.dialects import Dialect, Sql

if TYPE_CHECKING:
    import jinja2

_PACKAGE = Path(__file__).resolve().parent.parent
#: A wheel has sql/ inside the package, and a checkout has it alongside.
ROOT = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"

#: A literal or a quoted name, or else a comment, in which quotes mean nothing.
_QUOTED = re.compile(r"""--.*|'[^']*'|"[^"]*"|`[^`]*`""")
#: What an empty phrase leaves behind: spaces at a line's end, or a line of nothing else.
_LEFT_OVER = re.compile(r"^ +\n| +$|\n+(?=\n\))", re.MULTILINE)


@dataclass(frozen=True)
class Plan:
    """The steps that are rendered from another file than their own. The definition has none."""

    overrides: Mapping[str, str] = field(default_factory=dict)
    #: What those files need to know.
    context: Mapping[str, Any] = field(default_factory=dict)

    def __or__(self, other: "Plan") -> "Plan":
        return Plan({**self.overrides, **other.overrides}, {**self.context, **other.context})


DEFINITION = Plan()


class Query:
    """A statement in the making.

    Each file of sql/ is a step: one SELECT, which names the steps that it reads with `ref`. Those
    become its common tables, in order. A step in `given` is not computed: the relation given
    stands in for it. `materialized` says whether to compute a step once, where that matters:
    by its name, or by that and a suffix after a slash.
    """

    def __init__(
        self,
        dialect: Dialect,
        given: Mapping[str, str] | None = None,
        plan: Plan = DEFINITION,
        materialized: Mapping[str, bool] | None = None,
        **context: Any,
    ) -> None:
        self.dialect, self.plan = dialect, plan
        self.given = dict(given or {})
        self.materialized = materialized or {}
        self.context = {**plan.context, **context}

    def select(self, step: str, **context: Any) -> Sql:
        tables: dict[str, str] = {}

        def ref(step: str, suffix: int | str = "", **arguments: Any) -> Sql:
            if step in self.given:
                return Sql(self.given[step])
            return table(self.plan.overrides.get(step, step), step, suffix, **arguments)

        def definition(step: str, suffix: int | str, **arguments: Any) -> Sql:
            return table(step, step, suffix, **arguments)

        def table(
            file: str, step: str, suffix: int | str, columns: Sequence[str] = (), **arguments: Any
        ) -> Sql:
            name = table_name(step) + (f"_{suffix}" if suffix else "")
            if name not in tables:
                body = _rendered(
                    file, shared | arguments | ({"heading": columns} if columns else {}), step
                )
                heading = Fragments(self.dialect).heading(name, columns)
                tables[name] = common_table(heading, body, self._advice(step, suffix))
            return Sql(name)

        shared = Fragments(self.dialect).by_name() | {"exists": exists} | self.context | context
        shared |= {"ref": ref, "definition": definition}
        macros = vars(_environment().get_template("macros.sql").make_module(shared))
        shared |= {name: macro for name, macro in macros.items() if not name.startswith("_")}

        body = _rendered(self.plan.overrides.get(step, step), shared, step)
        if not tables:
            return Sql(_laid_out(body))
        if re.search(r"^with\b", body, re.MULTILINE):
            # Apart, its own names cannot hide a user's table from the steps before it.
            tables["nbsql_result"] = common_table("nbsql_result", body)
            body = "select * from nbsql_result"
        return Sql("with " + ",\n\n".join(tables.values()) + f"\n\n{_laid_out(body)}")

    def _advice(self, step: str, suffix: int | str) -> str:
        once = self.materialized.get(f"{step}/{suffix}", self.materialized.get(step))
        if once is None:
            return ""
        return self.dialect.render("materialized" if once else "not_materialized")


@cache
def exists(step: str) -> bool:
    return (ROOT / f"{step}.sql").is_file()


def table_name(step: str) -> str:
    return "nbsql_" + step.removeprefix("fast/").replace("/", "_")


def common_table(heading: str, body: str, advice: str = "") -> str:
    return f"{heading} as {advice}{' ' if advice else ''}(\n{_laid_out(body, '    ')}\n)"


def _laid_out(body: str, indent: str = "") -> str:
    # Touching its lines would change a value or a user's query that has a line break in it.
    if any("\n" in token for token in _QUOTED.findall(body)):
        return body
    return "\n".join(line and indent + line for line in _LEFT_OVER.sub("", body).split("\n"))


def _rendered(file: str, context: Mapping[str, Any], step: str) -> str:
    return _environment().get_template(f"{file}.sql").render(context, step=step).strip()


@cache
def _environment() -> "jinja2.Environment":
    from nbsql.compiler.environment import for_folder

    return for_folder(ROOT)
