"""How a point's ranks are started: by srun, by a local mpiexec, or not at all for one rank."""

import os

from ..model.point import Point
from ..toolchain import build
from .profile import Profile

# Open MPI would otherwise count, bind and probe for networks by itself. Other MPIs ignore these.
_MPI_ON_ONE_MACHINE = {
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,sm,vader",
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "PRTE_MCA_hwloc_default_binding_policy": "none",
}
# A site's MPICH has its ranks listen on each interface by its own address, which the loopback library lets pass.
_MPI_ON_ONE_MACHINE |= dict.fromkeys(("HYDRA_IFACE", "FI_TCP_IFACE", "FI_SOCKETS_IFACE", "UCX_NET_DEVICES"), "lo")
#: Inside a job, these would have mpiexec start its ranks through the scheduler.
_SCHEDULERS_VARIABLES = ("SLURM_", "PBS_", "LSB_", "PE_HOSTFILE", "SGE_ROOT")
# What starts each rank under srun. Short of memory, the kernel is to kill the rank and not the job's Snakemake. In a
# container the rank needs PMIx's folder in slurmd's spool, whose name is known only inside the task.
_START_RANK = (
    "echo 1000 >/proc/self/oom_score_adj; "
    '[ -z "$PMIX_SERVER_TMPDIR" ] || export APPTAINER_BIND="${APPTAINER_BIND:+$APPTAINER_BIND,}$PMIX_SERVER_TMPDIR"; '
    'exec "$@"'
)


def prepare_launcher(profile: Profile) -> None:
    """Makes what `launcher` needs for several ranks ahead of time, since a job may have no network."""
    if not profile.uses_slurm:
        build.mpi_program(profile.mpi, "mpiexec")
        build.ensure_loopback_library()


def launcher(point: Point, profile: Profile, cores_per_rank: int) -> tuple[list[str], dict[str, str]]:
    """What goes before the driver's command, and the environment of both."""
    # Waiting threads spin unless they share cores. The driver pins them itself.
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("OMP_", "GOMP_"))}
    environment["OMP_WAIT_POLICY"] = "passive" if point.oversubscribes else "active"
    if point.ranks == 1:
        return [], environment
    # Ranks in separate user namespaces, as in containers, cannot read each other's memory.
    environment = {"OMPI_MCA_smsc": "^cma"} | environment
    if point.oversubscribes:  # a rank that spins would hold the core that the awaited rank needs
        environment["OMPI_MCA_mpi_yield_when_idle"] = "1"
    if profile.uses_slurm:
        # Slurm's other fence, the tree, waits for no other node in a step of fewer nodes than TreeWidth. Open MPI then
        # crashes now and again, when a message reaches a rank that is still in MPI_Init.
        environment["SLURM_PMIX_FENCE"] = "ring"
        # --mem=0 is all of the job's memory. By the CPU it would be less wherever Slurm added CPUs to hold it.
        srun = ["srun", f"--mpi={profile.srun_mpi}", "--kill-on-bad-exit=1", "--export=ALL", "--mem=0"]
        srun += [f"--job-name={point.experiment.name}"]
        srun += [f"--ntasks={point.ranks}", f"--cpus-per-task={cores_per_rank}", "--threads-per-core=1"]
        return [*srun, "/bin/sh", "-c", _START_RANK, "sh"], environment
    environment = {name: value for name, value in environment.items() if not name.startswith(_SCHEDULERS_VARIABLES)}
    preloaded = [str(build.ensure_loopback_library()), environment.get("LD_PRELOAD", "")]
    environment["LD_PRELOAD"] = " ".join(filter(None, preloaded))
    return [build.mpi_program(profile.mpi, "mpiexec"), "-n", str(point.ranks)], _MPI_ON_ONE_MACHINE | environment
