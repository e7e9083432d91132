"""nbsql overwrites only what it wrote, unless it is told to."""

import pytest

from nbsql.errors import InputError
from nbsql.outputs import check_overwrite


def test_only_earlier_output_or_nothing_is_overwritten_unasked(tmp_path):
    path = tmp_path / "out.txt"

    def check(*protected, replace=False):
        check_overwrite(path, protected, replace=replace, earlier=lambda p: p.read_text() == "ours")

    check()
    for harmless in ("", "ours"):
        path.write_text(harmless)
        check()
    path.write_text("theirs")
    with pytest.raises(InputError, match="--replace"):
        check()
    check(replace=True)
    with pytest.raises(InputError, match="the input"):
        check(path, replace=True)
