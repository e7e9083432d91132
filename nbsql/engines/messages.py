"""The wording of errors that several engines share."""

from nbsql.core.errors import StorageError


def missing_extra(engine: str, package: str, extra: str) -> StorageError:
    return StorageError(
        f'{engine} needs {package}; run pip install ".[{extra}]" in the folder of nbsql\'s source'
    )


def one_line(message: object) -> str:
    return " ".join(str(message).split())
