"""From a command line to stored records: sweeps, plans, drivers and the store."""
