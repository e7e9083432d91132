"""A file that appears whole or not at all, and takes the place only of earlier output."""

import os
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from nbsql.core import commits
from nbsql.core.errors import InputError, StorageError


def check_overwrite(
    path: Path | str,
    protected: Iterable[Path] = (),
    *,
    replace: bool,
    earlier: Callable[[Path], bool],
) -> None:
    """Refuse, before any work, to write over a file that holds anything but earlier output.

    `earlier` tells that from a file's content. `replace` lifts the refusal, but never for a
    `protected` file.
    """
    check_writable(path, protected)
    target = _target(path)
    # An empty file, such as mktemp makes, has nothing to lose.
    if replace or not target.exists() or not target.stat().st_size:
        return
    with suppress(OSError):
        if earlier(target):
            return
    raise InputError(
        f"{path} exists, and is not earlier output of this command; "
        "choose another name, or overwrite it with --replace"
    )


def check_writable(path: Path | str, protected: Iterable[Path] = ()) -> None:
    """Refuse, before any work, a file that cannot be written or that must not be."""
    target = _target(path)
    if _is_standard_input(target) or any(_same(target, _target(other)) for other in protected):
        raise InputError(
            f"cannot write {path}: it is the input or the database; choose another name"
        )
    if target.exists() and not target.is_file():
        kind = "a folder" if target.is_dir() else "not a regular file"
        raise InputError(f"cannot write {path}: it is {kind}; choose another name")
    if not target.parent.is_dir():
        raise StorageError(f"cannot write {path}: there is no folder {target.parent}; create it")
    if not os.access(target.parent, os.W_OK | os.X_OK):
        raise StorageError(f"cannot write {path}: no permission to write in {target.parent}")


@contextmanager
def atomic(path: Path | str, *, final: bool = True) -> Iterator[Path]:
    """Give a temporary file beside `path`, which takes its place if the block succeeds.

    A file that is not `final` only tells of the command, and is written if that fails too.
    """
    check_writable(path)
    target = _target(path)
    # Hidden, and with no data extension, so that no pattern picks up what a killed job leaves.
    temporary = target.with_name(f".nbsql-{secrets.token_hex(8)}.tmp")
    try:
        temporary.touch(exist_ok=False)
        if target.exists():
            # First, so that a private file's new rows are never open to others.
            temporary.chmod(target.stat().st_mode & 0o777 | 0o600)
        with temporary.open("rb+") as file:
            yield temporary
            # Otherwise a power cut could keep the file's new name and lose its new bytes.
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, temporary)
        with commits.final() if final else nullcontext():
            temporary.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise StorageError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        temporary.unlink(missing_ok=True)


def _same(one: Path, other: Path) -> bool:
    return one == other or (one.exists() and other.exists() and one.samefile(other))


def _is_standard_input(path: Path) -> bool:
    """A file that the shell redirects has no name here."""
    try:
        return path.is_file() and os.path.samestat(path.stat(), os.fstat(0))
    except OSError:
        return False


def _target(path: Path | str) -> Path:
    """A link is written through, as a shell would, and stays a link."""
    return Path(os.path.realpath(Path(path).expanduser()))
