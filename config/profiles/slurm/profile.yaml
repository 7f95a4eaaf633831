# An ordinary Snakemake profile. Edit it, or copy its folder and pass that to --profile. docs/cluster.md explains more.
executor: slurm
jobs: 50        # the most in the queue at once
local-cores: 2  # for planning and the report, on the login node
latency-wait: 60
slurm-init-seconds-before-status-checks: 15

# default-resources:
#   slurm_partition: compute
#   slurm_account: lab
#   qos: normal
#   constraint: icelake           # one CPU model
#   slurm_extra: "'--exclusive'"  # whole nodes, so that no neighbour disturbs a timing

config:
  modules: []      # such as [openmpi/5.0]; loaded for the build and for every job
  mpi: conda       # or site: the mpicc on PATH once the modules are loaded
  cuda: conda      # or site: its nvcc; for backend=cuda only
  srun_mpi: pmix   # one of `srun --mpi=list`
  batch_time: 20m  # the longest batch of small points
  max_wait: 1h     # for a controller that is away, or a job that is held
