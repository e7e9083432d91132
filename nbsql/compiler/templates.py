"""The files of sql/, and how they join into one statement."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nbsql.dialects import Dialect, Sql

if TYPE_CHECKING:
    import jinja2

_PACKAGE = Path(__file__).resolve().parent.parent
#: A wheel has sql/ inside the package, and a checkout has it alongside.
ROOT = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"

#: Engines nest a chain of additions, and some take only a hundred arguments in a call.
_CHAIN = 32
#: A literal or a quoted name, or else a comment, in which quotes mean nothing.
_QUOTED = re.compile(r"""--.*|'[^']*'|"[^"]*"|`[^`]*`""")


@cache
def _environment() -> "jinja2.Environment":
    from nbsql.compiler.environment import for_folder

    return for_folder(ROOT)


@cache
def exists(step: str) -> bool:
    return (ROOT / f"{step}.sql").is_file()


class Query:
    """A statement in the making.

    Each file of sql/ is a step: one SELECT, which names the steps that it reads with `ref`. Those
    become its common tables, in order. A step in `given` is not computed: the relation given
    stands in for it.
    """

    def __init__(
        self, dialect: Dialect, given: Mapping[str, str] | None = None, **context: Any
    ) -> None:
        self.dialect = dialect
        self.given = dict(given or {})
        self.context = context

    def select(self, step: str, **context: Any) -> Sql:
        tables: dict[str, str] = {}
        body = self._render(step, tables, self.context | context, {})[0]
        if not tables:
            return Sql(body)
        if re.search(r"^with\b", body, re.MULTILINE):
            tables["nbsql_result"] = common_table("nbsql_result", "", body)
            body = "select * from nbsql_result"
        return Sql("with " + ",\n\n".join(tables.values()) + f"\n\n{body}")

    def _render(
        self, step: str, tables: dict[str, str], shared: dict[str, Any], own: dict[str, Any]
    ) -> tuple[str, str]:
        """A step's SELECT and its advice to the planner. What it reads is added to `tables`."""
        dialect, advice = self.dialect, [""]

        def ref(other: str, suffix: int | str | None = None, **arguments: Any) -> Sql:
            if other in self.given:
                return Sql(self.given[other])
            name = "nbsql_" + other.replace("/", "_") + (f"_{suffix}" if suffix else "")
            if name not in tables:
                body, how = self._render(other, tables, shared, arguments)
                tables[name] = common_table(name, how, body)
            return Sql(name)

        def compute(how: str) -> Sql:
            advice[0] = dialect.render(how)
            return Sql()

        template = _environment().get_template(f"{step}.sql")
        rendered = template.render(
            shared | own,
            dialect=dialect,
            render=dialect.render,
            supports=dialect.supports,
            cast=dialect.cast,
            sql=Sql,
            ref=ref,
            compute=compute,
            exists=exists,
            added=_added,
            greatest=self._greatest,
        )
        return rendered.strip(), advice[0]

    def _greatest(self, values: Sequence[str]) -> Sql:
        return _balanced(values, lambda few: self.dialect.render("greatest", ", ".join(few)))


def common_table(name: str, advice: str, body: str) -> str:
    # Indenting every line would change a value or a user's query that has a line break in it.
    quoted = any("\n" in token for token in _QUOTED.findall(body))
    inside = body if quoted else "\n".join(line and f"    {line}" for line in body.split("\n"))
    return f"{name} as {advice}{' ' if advice else ''}(\n{inside}\n)"


def _added(items: Sequence[Any], caller: Callable[[Any], str]) -> Sql:
    """For `{% call(item) added(items) %}`: the block for each item, summed."""
    terms = [str(caller(item)).strip() for item in items] or ["0"]
    return _balanced(terms, lambda few: "(" + "\n        + ".join(few) + ")")


def _balanced(items: Sequence[str], combine: Callable[[Sequence[str]], str]) -> Sql:
    while len(items) > 1:
        groups = [items[start : start + _CHAIN] for start in range(0, len(items), _CHAIN)]
        items = [combine(group) if len(group) > 1 else group[0] for group in groups]
    return Sql(items[0])
