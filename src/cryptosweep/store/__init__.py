"""Records on disk: the current ones, their history, merging, and the tidy table."""
