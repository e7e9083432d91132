"""The nbsql commands that most suites time."""

from benchmarks.harness import Command, nbsql


def train(source: object, db: object, *options: object) -> Command:
    return nbsql("train", source, "--target", "y", "--db", db, "--replace", *options)


def textbook(source: object, db: object, *options: object) -> Command:
    """Train the model that the peers train, whatever the numbers look like."""
    return train(source, db, "--bins", "none", *options)


def score(source: object, db: object, out: object, *options: object) -> Command:
    return nbsql("predict", source, "--db", db, "--keep", "id", "--out", out, *options)
