"""A stored model, as Python programs use it."""

from nbsql.api.changing import ChangingMethods
from nbsql.api.describing import DescribingMethods
from nbsql.api.evaluating import EvaluatingMethods
from nbsql.api.exporting import ExportingMethods
from nbsql.api.scoring import ScoringMethods


class Model(
    ScoringMethods, EvaluatingMethods, DescribingMethods, ChangingMethods, ExportingMethods
):
    """A name in a database. Each call reads the revision that is stored at that moment.

    Get one from `nbsql.train` or `nbsql.load_model`. A `source` is a file, a glob, a table's name,
    a data frame, or one row as a mapping; `query=` stands in for it.
    """
