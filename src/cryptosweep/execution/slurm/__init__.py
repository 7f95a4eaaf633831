"""All that is known of Slurm: what a site offers, how a job is asked for, and what its states mean."""
