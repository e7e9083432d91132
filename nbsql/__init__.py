"""Naive Bayes that lives in the database."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from nbsql.core.errors import DataWarning, Error, InputError, LimitError, StorageError, UsageError
from nbsql.core.related import Related

if TYPE_CHECKING:
    from nbsql.api.functions import (
        adopt,
        compare,
        install,
        list_models,
        load,
        load_model,
        merge,
        train,
        validate,
    )
    from nbsql.api.model import Model

__version__ = "0.1.0"

__all__ = [
    "DataWarning",
    "Error",
    "InputError",
    "LimitError",
    "Model",
    "Related",
    "StorageError",
    "UsageError",
    "adopt",
    "compare",
    "install",
    "list_models",
    "load",
    "load_model",
    "merge",
    "train",
    "validate",
]


def __getattr__(name: str) -> Any:
    """The API is imported on first use, so that the command line's help starts at once."""
    # `list` is kept out of __all__, where a star import would hide the built-in.
    name = "list_models" if name == "list" else name
    if name not in __all__:
        raise AttributeError(f"module 'nbsql' has no attribute {name!r}")
    return getattr(import_module("nbsql.api.functions"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
