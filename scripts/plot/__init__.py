"""Tables, figures and the report: one module a paper over a small shared core."""
