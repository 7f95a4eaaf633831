# This machine. Without `cores`, as many points run at once as it has physical cores of its fastest kind.
executor: local
config:
  batch_time: 5m  # the longest batch of small points
  mpi: conda      # or site: the mpicc and mpiexec on PATH
  cuda: conda     # or site: the nvcc on PATH; for backend=cuda only
