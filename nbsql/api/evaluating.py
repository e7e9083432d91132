"""Measuring a model against labelled rows."""

from nbsql.api.handle import Handle


class EvaluatingMethods(Handle):
    pass
