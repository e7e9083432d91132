"""Taking a model to another database."""

from nbsql.api.handle import Handle


class ExportingMethods(Handle):
    pass
