"""The report: aggregates fetched from SQL, laid out as charts in one HTML file."""
