"""The commands, by topic. Each imports the API only when it runs."""
