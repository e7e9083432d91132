"""Taking a model elsewhere: as SQL, as a dbt model, or as a copy in another database."""
