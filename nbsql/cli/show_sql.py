"""--show-sql: each statement under what it is for, with no step spelt out twice."""

import re
import textwrap

#: A step as a common table. Its body is indented, so the first bracket in the margin ends it.
_STEP = re.compile(r"(?<![\w\"])(nbsql_\w+)(?: \([\w, ]+\))? as [a-z ]*\(\n(.*?)\n\)", re.DOTALL)
#: Shorter SQL is quicker to read again than to look for.
_FEWEST_LINES = 4


class Transcript:
    def __init__(self) -> None:
        self._seen: set[str] = set()

    def entry(self, purpose: str, statement: str) -> str:
        statement = textwrap.dedent(statement).strip()
        if self._repeats(statement):
            return f"-- == {purpose}\n-- The same statement as before.\n"
        shown = _STEP.sub(self._step, statement)
        # A statement is one paragraph, so that the gaps part statements.
        shown = shown.replace("\n\n", "\n")
        return f"-- == {purpose}\n{shown};\n"

    def _step(self, found: re.Match[str]) -> str:
        name, body = found.groups()
        return f"{name} as (/* as before */)" if self._repeats(body) else found[0]

    def _repeats(self, sql: str) -> bool:
        text = " ".join(sql.split())
        seen = text in self._seen and sql.count("\n") + 1 >= _FEWEST_LINES
        self._seen.add(text)
        return seen
