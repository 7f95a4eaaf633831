# Snakemake reads this by itself, after any site's profile. The profiles to choose from are in config/profiles.
keep-going: true
show-failed-logs: true
# The store has a lock of its own, which ends with its process, so there is nothing to unlock after kill -9.
nolock: true
rerun-incomplete: true
# The batches differ from run to run, which must not count as a change of input.
rerun-triggers: [mtime]
scheduler: greedy
