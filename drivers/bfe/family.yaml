cmake: .
labels: labels.py
time_caveats:
  scratch_is_memory: Ours had its key file in memory, so no sync took any time; --scratch chooses a disk.
