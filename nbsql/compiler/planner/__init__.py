"""The one place that chooses between a step's definition and a faster form of it in sql/fast/."""
