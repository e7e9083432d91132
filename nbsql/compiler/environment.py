"""Jinja, set up so that every value in a file of sql/ becomes a literal."""

from contextlib import suppress
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket
from jinja2.runtime import Context

from nbsql import __version__
from nbsql.dialects import Dialect, Sql


def for_folder(root: Path) -> jinja2.Environment:
    return jinja2.Environment(
        bytecode_cache=_compiled_templates(),
        loader=jinja2.FileSystemLoader(root),
        finalize=_escape,
        # With this, what a macro or a block has rendered counts as SQL, and is not escaped twice.
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )


@jinja2.pass_context
def _escape(context: Context, value: object) -> Sql:
    dialect: Dialect = context["dialect"]
    return dialect.literal(value)


class _CompiledTemplates(jinja2.FileSystemBytecodeCache):
    """Compiling the templates takes longer than scoring a row, so it is done once for each user."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        # A full disk must not stop work that writes nothing there.
        with suppress(OSError):
            super().dump_bytecode(bucket)


def _compiled_templates() -> _CompiledTemplates | None:
    try:
        return _CompiledTemplates(pattern=f"nbsql-{__version__}-{jinja2.__version__}-%s.cache")
    except (OSError, RuntimeError):
        return None
