cmake: .
labels: labels.py
time_caveats:
  scratch_is_memory: Ours had its key file in memory, so no sync took any time; --scratch chooses a disk.
retired_times:  # one call on cold caches, where today's is the mean over many tags
  bfe: [puncture]
  tbbfe: [puncture]
