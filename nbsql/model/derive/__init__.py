"""Inputs that are derived from dates and related tables. Past here, they are ordinary columns."""
