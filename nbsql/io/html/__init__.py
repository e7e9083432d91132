"""HTML for notebooks and for the report, from the templates here. Every value is escaped."""

import math
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nbsql.core.notices import rows_text

if TYPE_CHECKING:
    import jinja2

FOLDER = Path(__file__).parent


def render(page: str, **context: Any) -> str:
    return _environment().get_template(f"{page}.html").render(context)


def display(part: str, value: object, **context: Any) -> str:
    """One template as a notebook's output, with a style that touches nothing around it."""
    return render("notebook", part=part, **{part: value}, **context)


@cache
def _environment() -> "jinja2.Environment":
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(FOLDER),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"figure": _figure, "rows": rows_text}
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return environment


def _figure(number: float | None, form: str = ".3f") -> str:
    return "–" if number is None or math.isnan(number) else format(number, form)
