"""Users' text must not move a terminal's cursor or recolour it."""

import re

#: The control characters, but for the tab and line feed that lay text out.
CODES = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def visible(text: str) -> str:
    """With each code as Python would write it."""
    return CODES.sub(lambda code: repr(code[0])[1:-1], text)
