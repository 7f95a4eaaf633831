# Edit this file, or copy its folder and pass that to --profile. docs/cluster.md explains more.
executor: slurm
partition:         # the cluster's default if empty
account:           # where the site has accounts
modules: []        # such as [openmpi/5.0]; loaded for the build and for every job

mpi: conda         # or site: the mpicc on PATH once the modules are loaded
cuda: conda        # or site: its nvcc; for backend=cuda only
srun_mpi: pmix     # one of `srun --mpi=list`
exclusive: false   # true: whole nodes, so that no neighbour disturbs a timing
jobs: 50           # the most in the queue at once
batch_time: 20m    # the longest batch of small points
poll: 15s          # between questions to Slurm
sbatch: []         # further options, such as [--reservation=crypto]
