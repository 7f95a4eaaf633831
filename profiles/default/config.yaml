# Snakemake looks here by itself, so that plain `snakemake --config sweep=...` needs no --cores.
# The profiles of `./cryptosweep run` are in config/profiles.
cores: all
keep-going: true
