"""Trains and scores into a table on a new local Spark, and prints the seconds of each step.

Usage: nbsql|MLlib SOURCE WAREHOUSE
"""

import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from pyspark.sql import SparkSession

# Last, so that the checkout's nbsql does not hide the installed one.
sys.path.append(str(Path(__file__).resolve().parents[2]))
from tests import servers


def with_nbsql(spark: SparkSession, categories: list[str]) -> Iterator[str]:
    import nbsql

    model = nbsql.train("facts", target="y", db=spark)
    yield "train"
    model.predict("facts", keep="id", into="scores")
    yield "score"


def with_mllib(spark: SparkSession, categories: list[str]) -> Iterator[str]:
    from pyspark.ml import Pipeline
    from pyspark.ml.classification import NaiveBayes
    from pyspark.ml.feature import OneHotEncoder, StringIndexer, VectorAssembler
    from pyspark.ml.functions import vector_to_array
    from pyspark.sql import functions as sql

    codes, vectors = ([f"{name}_{suffix}" for name in categories] for suffix in ("code", "hot"))
    stages = [
        # One indexer for all the columns makes one pass over the rows.
        StringIndexer(inputCols=[*categories, "y"], outputCols=[*codes, "label"]),
        OneHotEncoder(inputCols=codes, outputCols=vectors, dropLast=False),
        VectorAssembler(inputCols=vectors, outputCol="features"),
        NaiveBayes(predictionCol="", rawPredictionCol=""),
    ]
    model = Pipeline(stages=stages).fit(spark.table("facts"))
    yield "train"
    labels = model.stages[0].labelsArray[-1]
    scored = model.transform(spark.table("facts").drop("y"))
    scored = scored.select("id", vector_to_array("probability").alias("p"))
    best = sql.array_position("p", sql.array_max("p")).cast("int")
    scored.select(
        "id",
        sql.element_at(sql.lit(list(labels)), best).alias("prediction"),
        sql.array_max("p").alias("probability"),
        *(scored.p[place].alias(f"p_{label}") for place, label in enumerate(labels)),
    ).write.saveAsTable("scores")
    yield "score"


side, source, warehouse = sys.argv[1:]
settings = {"spark.driver.memory": "4g"}
with servers.spark(Path(warehouse).resolve(), "local[*]", **settings) as spark:
    rows = spark.read.parquet(source)
    categories = [name for name in rows.columns if name.startswith("c")]
    # Copying the rows into the warehouse also warms Spark up, for both sides alike.
    parts = spark.sparkContext.defaultParallelism
    rows.select("id", *categories, "y").repartition(parts).write.saveAsTable("facts")

    seconds, start = {}, time.perf_counter()
    for step in {"nbsql": with_nbsql, "MLlib": with_mllib}[side](spark, categories):
        seconds[step], start = time.perf_counter() - start, time.perf_counter()
print(json.dumps(seconds))
