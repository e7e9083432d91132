"""R and pandas can start each row with its name, and give that column no cell in the header."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from nbsql.core.errors import InputError
from nbsql.io.read.record import Record

_KEY = re.compile(r"(?i:(.*[\W_])?(id|no|nr|key|index|row|name|number)\.?|#)|.*[a-z]I[Dd]")


@dataclass(frozen=True)
class RowNames:
    location: str
    delimiter: str
    #: The first lines as they are written, by number.
    lines: Mapping[int, str]

    def found(self, header: Record, rows: Sequence[Record]) -> bool:
        """Whether the one cell that every row has over the header is its first, not its last."""
        names = [row.cells[0].strip() for row in rows]
        longer = {len(row.cells) - len(header.cells) for row in rows} == {1}
        if not (longer and all(names) and len(set(names)) == len(names)):
            return False
        lines = [self.lines[row.line] for row in (header, *rows) if row.line in self.lines]
        quoted = all(line.startswith('"') for line in lines)
        first = int(names[0] != "0")
        counted = len(names) > 1 and names == [str(first + n) for n in range(len(names))]
        # A first column that is called a key has its own reason to be different in every row.
        keyed = bool(_KEY.fullmatch(header.cells[0].strip()))
        spaced = self.delimiter in "\t "
        if any(row.cells[-1].strip() for row in rows):
            if quoted or keyed or len(names) == 1:
                return quoted
            if counted or spaced:
                return True
            raise self._ambiguous(header, "row names, or else quote the fields that hold one")

        # The last cells are empty, as they also are where each row ends with a delimiter.
        if keyed:
            return False
        # R quotes a row's number, and no other number.
        bare = any(
            cell and f'"{cell}"' not in self.lines.get(row.line, f'"{cell}"')
            for row in rows
            for cell in row.cells[1:]
        )
        if quoted and all(map(str.isdigit, names)) and (bare or (counted and spaced)):
            return True
        if counted or (quoted and spaced):
            raise self._ambiguous(header, "R's row names, or else end it with one")
        return False

    def _ambiguous(self, header: Record, ending: str) -> InputError:
        return InputError(
            f"{self.location} {header.line}: the header has one field fewer than the rows; start "
            f"it with a delimiter if they start with {ending}"
        )
