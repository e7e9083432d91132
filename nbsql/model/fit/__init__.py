"""From a source's rows to a model's counts."""
