"""Two stores side by side, and which of their differences are real."""
