"""How good a model is, and how its probabilities should become decisions.

`scored.scored_rows(engine, stored, place, relation)` is a context manager for a `Scored`: an engine
and a table in it of labelled, scored rows. `measuring.measure(scored)` turns that into an
`Evaluation`, and `measuring.score_histogram(scored, classes)` into the counts behind every curve.
`validating` makes a `Scored` from folds, and `rules` chooses a decision rule.
"""
