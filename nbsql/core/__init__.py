"""Values, errors and notices that every other package shares."""
