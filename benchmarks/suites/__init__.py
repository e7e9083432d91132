"""Every benchmark, by its name on the command line: a suite, or suite.part."""

from benchmarks.suites import (
    accuracy,
    corpus,
    fast_paths,
    one_row,
    postgresql,
    scale,
    spark,
    table,
    update,
)

PARTS = {
    "table.parquet": table.parquet,
    "table.pyarrow": table.from_pyarrow,
    "table.untidy": table.untidy,
    "table.csv": table.csv,
    "table.validate": table.validate,
    "table.one-row": one_row.from_the_command_line,
    "table.warm-row": one_row.from_python,
    "corpus.messages": corpus.messages,
    "corpus.vocabulary": corpus.vocabulary,
    "scale.rows": scale.rows,
    "scale.features": scale.features,
    "scale.classes": scale.classes,
    "scale.levels": scale.levels,
    "scale.auto": scale.auto,
    "fast-paths.counting": fast_paths.counting,
    "fast-paths.scoring": fast_paths.scoring,
    "fast-paths.validating": fast_paths.validating,
    "fast-paths.spark": fast_paths.on_spark,
    "update": update.run,
    "postgresql": postgresql.run,
    "spark.table": spark.table,
    "spark.million": spark.million,
    "accuracy": accuracy.run,
}
