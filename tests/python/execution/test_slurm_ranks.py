"""What MPI may rely on when srun starts its ranks."""

import subprocess
import sys

from cluster import srun_of_two_ranks

# MPI_Init ends with such a fence, which collects no data. Rank 1 comes late, and leaves a file first.
RANK = """
import ctypes, os, pathlib, sys, time
pmix, arrived = ctypes.CDLL("libpmix.so.2"), pathlib.Path(sys.argv[1])
assert pmix.PMIx_Init(None, None, 0) == 0
if os.environ["SLURM_PROCID"] == "1":
    time.sleep(2)
    arrived.touch()
assert pmix.PMIx_Fence(None, 0, None, 0) == 0
print(os.environ["SLURMD_NODENAME"], arrived.exists())
pmix.PMIx_Finalize(None, 0)
"""


def test_a_rank_waits_in_a_fence_for_one_on_another_node(cluster, tmp_path):
    (srun, *options), environment = srun_of_two_ranks()
    command = [*cluster.prefix, srun, "--nodes=2", *options, sys.executable, "-c", RANK, tmp_path / "arrived"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert sorted(done.stdout.splitlines()) == ["n1 True", "n2 True"], done.stderr
