"""What the report's charts share. A figure is plain JSON, as plotly.js takes it."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

Figure = dict[str, Any]

#: Up to this many classes each get a colour. More are laid out one to a line.
COLOURS = ("#2a78c2", "#e08a1e", "#2f9e77", "#c2467d", "#7a5cc4", "#6b7785")
BLUE, ORANGE, GREEN, *_, GREY = COLOURS
SHADES = [[0, "#f9fbfe"], [0.03, "#d9e8f7"], [0.2, "#92bbe4"], [1, "#14508c"]]

SIGNED = [[0, "#b35f00"], [0.3, "#f0b66e"], [0.5, "#ffffff"], [0.7, "#92bbe4"], [1, "#14508c"]]
#: Behind a heat map, where it has no cell.
BLANK = "#e4e7eb"


@dataclass(frozen=True)
class Chart:
    title: str
    #: One, or one for each choice in its section's menu.
    figures: Sequence[Figure]
    #: It needs the page's whole width.
    wide: bool = False


def text(value: str, longest: int = 200) -> str:
    """Users' text for plotly.js, which would read tags and entities in it.

    It must never be put in a hovertemplate, where %{...} has a meaning too.
    """
    value = " ".join(value.split())
    return html.escape(value if len(value) <= longest else value[: longest - 1] + "…", quote=False)


def named_axis(names: Sequence[str], *, downward: bool = False, **more: Any) -> dict[str, Any]:
    """Names at 0, 1, 2 and so on, where two that look alike when cut short still stay apart."""
    ends = [-0.5, len(names) - 0.5]
    return {
        "tickvals": list(range(len(names))),
        "ticktext": [text(name, 40) for name in names],
        "range": ends[::-1] if downward else ends,
        "showgrid": False,
        "ticklabelstandoff": 4,
        # Slanting to the right, the last name would pass the edge and be hidden.
        "autotickangles": [0, -30, -90],
        **more,
    }


def titled(title: str, **more: Any) -> dict[str, Any]:
    return {"title": {"text": text(title, 80)}, **more}


def figure(traces: Sequence[dict[str, Any]], height: int, **layout: Any) -> Figure:
    return {"data": traces, "layout": {"height": height, **layout}}


def rounded(numbers: Sequence[float | None]) -> list[float | None]:
    """Digits that no eye could see only make the file larger."""
    return [None if number is None else float(f"{number:.4g}") for number in numbers]
