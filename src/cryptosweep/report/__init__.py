"""Tables, figures and pages. The papers' own layouts are in scripts/plot."""
