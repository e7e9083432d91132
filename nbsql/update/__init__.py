"""Changes to a stored model. Each is one transaction, and makes the next revision."""
